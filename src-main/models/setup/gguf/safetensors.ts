import { open } from 'node:fs/promises'
import { z } from 'zod'
import { fromHalf } from './half.ts'

const entries = z.record(
  z.string(),
  z.object({ dtype: z.string(), shape: z.array(z.int()), data_offsets: z.tuple([z.int(), z.int()]) }),
)

/** A tensor in a safetensors file. */
export interface SourceTensor {
  name: string
  /** Outermost dimension first. */
  shape: number[]
  dtype: string
  file: string
  offset: number
}

const mostHeaderBytes = 100_000_000

/** The file starts with the length of a JSON header, whose offsets count from the header's end. */
export async function listTensors(file: string): Promise<SourceTensor[]> {
  const length = Number((await bytesAt(file, 0, 8)).readBigUInt64LE())
  if (length > mostHeaderBytes) throw new Error(`${file} is no safetensors file`)
  const { __metadata__: _, ...header } = JSON.parse((await bytesAt(file, 8, length)).toString())
  return Object.entries(entries.parse(header)).map(([name, { dtype, shape, data_offsets: offsets }]) => ({
    name,
    shape,
    dtype,
    file,
    offset: 8 + length + offsets[0],
  }))
}

/** `count` values from the `start`th on. */
export async function readValues(tensor: SourceTensor, start: number, count: number): Promise<Float32Array> {
  const width = tensor.dtype === 'F32' ? 4 : 2
  const { buffer } = await bytesAt(tensor.file, tensor.offset + start * width, count * width)
  if (tensor.dtype === 'F32') return new Float32Array(buffer)
  if (tensor.dtype === 'F16') return Float32Array.from(new Uint16Array(buffer), fromHalf)
  if (tensor.dtype !== 'BF16') throw new Error(`its tensor ${tensor.name} has the type ${tensor.dtype}`)
  // A bfloat16 is the upper half of a float32.
  const bits = new Uint32Array(new Uint16Array(buffer))
  for (let at = 0; at < count; at++) bits[at] <<= 16
  return new Float32Array(bits.buffer)
}

async function bytesAt(file: string, position: number, length: number): Promise<Buffer<ArrayBuffer>> {
  const handle = await open(file)
  try {
    const { bytesRead, buffer } = await handle.read(Buffer.alloc(length), 0, length, position)
    if (bytesRead < length) throw new Error(`${file} ends early`)
    return buffer
  } finally {
    await handle.close()
  }
}
