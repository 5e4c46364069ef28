import { toHalf } from './half.ts'

/** How a tensor's values are stored. */
export interface Encoding {
  /** ggml's number for tensors of this type, and GGUF's for a file that is mostly of it. */
  tensorType: number
  fileType: number
  bytesPerValue: number
  encode(values: Float32Array): Uint8Array
}

/** The quantized types share one half-precision scale among this many values. */
export const blockSize = 32

export const encodings = {
  f32: { tensorType: 0, fileType: 0, bytesPerValue: 4, encode: (values) => new Uint8Array(values.buffer) },
  f16: {
    tensorType: 1,
    fileType: 1,
    bytesPerValue: 2,
    encode: (values) => new Uint8Array(Uint16Array.from(values, toHalf).buffer),
  },
  q4_0: { tensorType: 2, fileType: 2, bytesPerValue: 18 / blockSize, encode: fourBits },
  q8_0: { tensorType: 8, fileType: 7, bytesPerValue: 34 / blockSize, encode: eightBits },
} satisfies Record<string, Encoding>

/** The block's value of greatest size, with its sign. */
function extremeOf(values: Float32Array, start: number): number {
  let [low, high] = [0, 0]
  for (let at = start; at < start + blockSize; at++) {
    if (values[at] < low) low = values[at]
    if (values[at] > high) high = values[at]
  }
  return high > -low ? high : low
}

/** A value is scale × (n − 8). A byte's low half belongs to the block's first 16 values, and its high half to the rest. */
function fourBits(values: Float32Array): Uint8Array {
  const bytes = Buffer.alloc((values.length / blockSize) * 18)
  for (let start = 0, out = 0; start < values.length; start += blockSize) {
    const scale = extremeOf(values, start) / -8
    const inverse = scale === 0 ? 0 : 1 / scale
    out = bytes.writeUInt16LE(toHalf(scale), out)
    for (let at = start; at < start + 16; at++) {
      const low = Math.min(15, (values[at] * inverse + 8.5) | 0)
      const high = Math.min(15, (values[at + 16] * inverse + 8.5) | 0)
      bytes[out++] = low | (high << 4)
    }
  }
  return bytes
}

/** A value is scale × n, where n is a signed byte. */
function eightBits(values: Float32Array): Uint8Array {
  const bytes = Buffer.alloc((values.length / blockSize) * 34)
  for (let start = 0, out = 0; start < values.length; start += blockSize) {
    const scale = Math.abs(extremeOf(values, start)) / 127
    const inverse = scale === 0 ? 0 : 1 / scale
    out = bytes.writeUInt16LE(toHalf(scale), out)
    for (let at = start; at < start + blockSize; at++) bytes[out++] = ((values[at] * inverse + 128.5) | 0) - 128
  }
  return bytes
}
