// The inner loops of a training step, in AssemblyScript with 128-bit SIMD. `npm run build:kernel` compiles this file to
// resources/kernels/training.wasm, and src-main/methods/network/fused-trainer.ts composes the step from it.
// Every pointer is a byte offset to float32 values. Every `length` and `width` counts values and is a multiple of four.

/**
 * out (rows × width) = left (rows × inner) · right (inner × width), where left[i][k] lies `i·rowStride + k·innerStride`
 * values in, so that swapping the strides transposes it. `rows` is even and `inner` a multiple of four.
 */
export function multiply(
  out: usize,
  left: usize,
  right: usize,
  rows: usize,
  inner: usize,
  width: usize,
  rowStride: usize,
  innerStride: usize,
): void {
  const line = width * 4
  const next = innerStride * 4
  for (let i: usize = 0; i < rows; i += 2) {
    const upper = out + i * line
    memory.fill(upper, 0, 2 * line)
    for (let k: usize = 0; k < inner; k += 4) {
      const a = left + i * rowStride * 4 + k * next
      const b = a + rowStride * 4
      const a0 = v128.load32_splat(a)
      const a1 = v128.load32_splat(a + next)
      const a2 = v128.load32_splat(a + 2 * next)
      const a3 = v128.load32_splat(a + 3 * next)
      const b0 = v128.load32_splat(b)
      const b1 = v128.load32_splat(b + next)
      const b2 = v128.load32_splat(b + 2 * next)
      const b3 = v128.load32_splat(b + 3 * next)
      for (let to = upper, from = right + k * line; to < upper + line; to += 16, from += 16) {
        const r0 = v128.load(from)
        const r1 = v128.load(from + line)
        const r2 = v128.load(from + 2 * line)
        const r3 = v128.load(from + 3 * line)
        v128.store(to, mulAdd(a3, r3, mulAdd(a2, r2, mulAdd(a1, r1, mulAdd(a0, r0, v128.load(to))))))
        v128.store(to + line, mulAdd(b3, r3, mulAdd(b2, r2, mulAdd(b1, r1, mulAdd(b0, r0, v128.load(to + line))))))
      }
    }
  }
}

/**
 * The utility of one encoded query and persona under a dropout mask. `head` holds the bias, then the output weights.
 * `slopes` receives the utility's derivatives with respect to the same two.
 */
export function activate(query: usize, persona: usize, head: usize, mask: usize, slopes: usize, width: usize): f32 {
  const line = width * 4
  let utility = f32x4.splat(0)
  for (let at: usize = 0; at < line; at += 16) {
    const z = f32x4.add(f32x4.add(v128.load(query + at), v128.load(persona + at)), v128.load(head + at))
    const density = normalDensity(z)
    const tail = f32x4.mul(density, millsRatio(f32x4.abs(z)))
    const below = v128.bitselect(tail, f32x4.sub(f32x4.splat(1), tail), i32x4.shr_s(z, 31))
    const kept = v128.load(mask + at)
    const output = v128.load(head + line + at)
    const gelu = f32x4.mul(f32x4.mul(z, below), kept)
    v128.store(slopes + at, f32x4.mul(f32x4.mul(mulAdd(z, density, below), kept), output))
    v128.store(slopes + line + at, gelu)
    utility = mulAdd(gelu, output, utility)
  }
  return sumOfLanes(utility)
}

/** to += factor · from */
export function accumulate(to: usize, from: usize, factor: f32, length: usize): void {
  const factors = f32x4.splat(factor)
  for (let at: usize = 0; at < length * 4; at += 16) {
    v128.store(to + at, mulAdd(factors, v128.load(from + at), v128.load(to + at)))
  }
}

export function norm(values: usize, length: usize): f32 {
  let sum = f32x4.splat(0)
  for (let at: usize = 0; at < length * 4; at += 16) {
    const value = v128.load(values + at)
    sum = mulAdd(value, value, sum)
  }
  return sqrt<f32>(sumOfLanes(sum))
}

/** One AdamW update. `state` holds the weights, then the first moments, then the second. See optimiser.ts for the rest. */
export function update(
  state: usize,
  gradient: usize,
  length: usize,
  clip: f32,
  beta1: f32,
  beta2: f32,
  shrink: f32,
  stride: f32,
  epsilon: f32,
): void {
  const size = length * 4
  const keep1 = f32x4.splat(beta1)
  const keep2 = f32x4.splat(beta2)
  const take1 = f32x4.splat((1 - beta1) * clip)
  const take2 = f32x4.splat((1 - beta2) * clip * clip)
  const shrinks = f32x4.splat(shrink)
  const strides = f32x4.splat(-stride)
  const epsilons = f32x4.splat(epsilon)
  for (let at = state, from = gradient; at < state + size; at += 16, from += 16) {
    const slope = v128.load(from)
    const first = mulAdd(keep1, v128.load(at + size), f32x4.mul(take1, slope))
    const second = mulAdd(keep2, v128.load(at + 2 * size), f32x4.mul(take2, f32x4.mul(slope, slope)))
    const direction = f32x4.div(first, f32x4.add(f32x4.sqrt(second), epsilons))
    v128.store(at, mulAdd(strides, direction, f32x4.mul(shrinks, v128.load(at))))
    v128.store(at + size, first)
    v128.store(at + 2 * size, second)
  }
}

/** exp(−z²/2)/√(2π), as 2ⁿ times the Taylor series of 2ʳ with |r| ≤ ½. The floor keeps products out of the subnormals. */
function normalDensity(z: v128): v128 {
  const exponent = f32x4.pmax(
    mulAdd(f32x4.mul(z, z), f32x4.splat(-0.72134752), f32x4.splat(-1.32574806)),
    f32x4.splat(-40),
  )
  // Adding 1.5·2²³ rounds to a whole number and leaves it in the lowest bits.
  const rounded = f32x4.add(exponent, f32x4.splat(12582912))
  const r = f32x4.sub(exponent, f32x4.sub(rounded, f32x4.splat(12582912)))
  let power = mulAdd(r, f32x4.splat(1.54035304e-4), f32x4.splat(1.33335581e-3))
  power = mulAdd(r, power, f32x4.splat(9.61812911e-3))
  power = mulAdd(r, power, f32x4.splat(5.55041087e-2))
  power = mulAdd(r, power, f32x4.splat(0.240226507))
  power = mulAdd(r, power, f32x4.splat(0.693147181))
  power = mulAdd(r, power, f32x4.splat(1))
  return i32x4.add(power, i32x4.shl(rounded, 23))
}

/** The normal tail over the density, for x ≥ 0: Abramowitz and Stegun 26.2.17, whose tail is within 7.5e-8. */
function millsRatio(x: v128): v128 {
  const t = f32x4.div(f32x4.splat(1), mulAdd(x, f32x4.splat(0.2316419), f32x4.splat(1)))
  let series = mulAdd(t, f32x4.splat(1.330274429), f32x4.splat(-1.821255978))
  series = mulAdd(t, series, f32x4.splat(1.781477937))
  series = mulAdd(t, series, f32x4.splat(-0.356563782))
  series = mulAdd(t, series, f32x4.splat(0.31938153))
  return f32x4.mul(t, series)
}

/** Not a fused multiply-add, which rounds differently from one processor to the next. */
function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c)
}

function sumOfLanes(v: v128): f32 {
  return f32x4.extract_lane(v, 0) + f32x4.extract_lane(v, 1) + f32x4.extract_lane(v, 2) + f32x4.extract_lane(v, 3)
}
