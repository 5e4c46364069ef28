export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i]
  return sum
}

export function addScaled(target: Float64Array, source: Float64Array, scale: number): void {
  for (let i = 0; i < target.length; i++) target[i] += scale * source[i]
}

/** The zero vector stays zero. */
export function unit(vector: ArrayLike<number>): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1
  return Float32Array.from(vector, (value) => value / length)
}

export function vectorToBytes(vector: Float32Array): Buffer {
  return Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength)
}

export function bytesToVector(bytes: Uint8Array): Float32Array {
  // Copied, because a Buffer need not start on a multiple of four.
  return new Float32Array(new Uint8Array(bytes).buffer)
}
