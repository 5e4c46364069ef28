// GGUF version 3, as ggml's docs/gguf.md specifies it.
import type { Encoding } from './encodings.ts'

/** A plain number is a 32-bit unsigned integer, and a list of numbers holds signed ones. */
export type Metadata = Record<string, string | boolean | number | { float: number } | string[] | number[] | undefined>

export interface Tensor {
  name: string
  /** Outermost dimension first. */
  shape: number[]
  encoding: Encoding
  /** In order, some whole rows at a time. */
  values(): AsyncIterable<Float32Array> | Iterable<Float32Array>
}

const alignment = 32
const types = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 }

const uint32 = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer)
const uint64 = (...values: number[]): Buffer => Buffer.from(BigUint64Array.from(values, BigInt).buffer)
const string = (text: string): Buffer => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)])
const padding = (length: number): Buffer => Buffer.alloc((alignment - (length % alignment)) % alignment)

export function bytesOf({ shape, encoding }: Tensor): number {
  return shape.reduce((product, size) => product * size, encoding.bytesPerValue)
}

/** The file's bytes, with no more than a few rows of one tensor in memory. */
export async function* ggufBytes(metadata: Metadata, tensors: Tensor[]): AsyncGenerator<Uint8Array> {
  const entries = Object.entries(metadata).flatMap(([key, value]) =>
    value === undefined ? [] : Buffer.concat([string(key), ...typed(value)]),
  )
  let offset = 0
  const directory = tensors.flatMap((tensor) => {
    const { name, shape, encoding } = tensor
    const start = offset
    offset += bytesOf(tensor) + padding(bytesOf(tensor)).length
    return [
      string(name),
      uint32(shape.length),
      uint64(...shape.toReversed()),
      uint32(encoding.tensorType),
      uint64(start),
    ]
  })
  const header = Buffer.concat([
    Buffer.from('GGUF'),
    uint32(3),
    uint64(tensors.length, entries.length),
    ...entries,
    ...directory,
  ])
  yield header
  yield padding(header.length)
  for (const tensor of tensors) {
    for await (const values of tensor.values()) yield tensor.encoding.encode(values)
    yield padding(bytesOf(tensor))
  }
}

function typed(value: NonNullable<Metadata[string]>): Buffer[] {
  if (typeof value === 'string') return [uint32(types.string), string(value)]
  if (typeof value === 'boolean') return [uint32(types.bool), Buffer.of(Number(value))]
  if (typeof value === 'number') return [uint32(types.uint32, value)]
  if (!Array.isArray(value)) return [uint32(types.float32), Buffer.from(Float32Array.of(value.float).buffer)]
  const items = typeof value[0] === 'string' ? Buffer.concat((value as string[]).map(string)) : undefined
  return [
    uint32(types.array, items ? types.string : types.int32),
    uint64(value.length),
    items ?? Buffer.from(Int32Array.from(value as number[]).buffer),
  ]
}
