// IEEE 754 half precision, which Node 22 has no typed array for.
const single = new Float32Array(1)
const singleBits = new Uint32Array(single.buffer)

/** Rounds to the nearest half, and a tie to the even one. */
export function toHalf(value: number): number {
  single[0] = value
  const sign = (singleBits[0] >>> 16) & 0x8000
  const bits = singleBits[0] & 0x7fffffff
  if (bits >= 0x477ff000) return sign | 0x7c00
  // Below 2⁻¹⁴ halves are whole multiples of 2⁻²⁴, and adding 0.5 in single precision rounds to those.
  if (bits < 0x38800000) return sign | ((Math.fround(Math.abs(single[0]) + 0.5) - 0.5) * 2 ** 24)
  return sign | ((bits - 0x38000000 + 0xfff + ((bits >>> 13) & 1)) >>> 13)
}

export function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >>> 10) & 31, bits & 1023]
  const size = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25)
  return bits & 0x8000 ? -size : size
}
