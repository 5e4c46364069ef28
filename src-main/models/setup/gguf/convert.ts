import { createWriteStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { sum } from 'd3'
import { z } from 'zod'
import { InputError, messageOf } from '../../../foundation/errors.ts'
import type { Snapshot } from '../hub.ts'
import { architectures, type Description } from './architectures.ts'
import { blockSize, encodings, type Encoding } from './encodings.ts'
import { bytesOf, ggufBytes, type Tensor } from './file.ts'
import { listTensors, readValues, type SourceTensor } from './safetensors.ts'

/** Models with more weights get four bits for each, which halves their memory and their time. Smaller ones suffer too much. */
const mostWeightsInEightBits = 2e9
const valuesAtOnce = 1 << 21

export interface Conversion {
  /** Writes the GGUF file from the safetensors files. */
  write(
    shards: string[],
    file: string,
    onBytes: (done: number, total: number) => void,
    signal?: AbortSignal,
  ): Promise<void>
}

/** Reads only the repository's settings, so that a model which cannot be converted is refused before its download. */
export async function conversionOf(snapshot: Snapshot): Promise<Conversion> {
  const refusal = (why: string): InputError =>
    new InputError(
      `${snapshot.repository} cannot be converted to GGUF: ${why}. Name a repository that holds a GGUF file of it, as hf.co/OWNER/MODEL-GGUF.`,
    )
  const architecture = String((await snapshot.json('config.json')).model_type)
  const describe = architectures.get(architecture)
  if (!describe)
    throw refusal(`its architecture is ${architecture}, not one of ${[...architectures.keys()].join(', ')}`)
  const description = await describe(snapshot).catch((error: unknown) => {
    if (error instanceof z.ZodError) throw refusal(`${error.issues[0].path.join('.')}: ${error.issues[0].message}`)
    throw error instanceof Error && error.name === 'Error' ? refusal(messageOf(error)) : error
  })

  return {
    async write(shards, file, onBytes, signal) {
      const sources = (await Promise.all(shards.map(listTensors))).flat()
      const isLarge = sum(sources, ({ shape }) => sizeOf(shape)) > mostWeightsInEightBits
      const encoding = description.isEncoder ? encodings.f16 : isLarge ? encodings.q4_0 : encodings.q8_0
      const tensors = tensorsOf(description, sources, encoding)
      const metadata = {
        'general.architecture': architecture,
        'general.file_type': encoding.fileType,
        'general.quantization_version': 2,
        ...Object.fromEntries(
          Object.entries(description.hyperparameters).map(([key, value]) => [`${architecture}.${key}`, value]),
        ),
        ...description.vocabulary,
      }
      const total = sum(tensors, bytesOf)
      let done = 0
      async function* counted(): AsyncGenerator<Uint8Array> {
        for await (const bytes of ggufBytes(metadata, tensors)) {
          onBytes(Math.min(total, (done += bytes.length)), total)
          yield bytes
        }
      }
      await pipeline(counted, createWriteStream(file), { signal })
    },
  }
}

function sizeOf(shape: number[]): number {
  return shape.reduce((product, size) => product * size, 1)
}

function tensorsOf(description: Description, sources: SourceTensor[], usual: Encoding): Tensor[] {
  const { modules, interleavedRows, ropeFactors } = description
  const weights = sources.flatMap((source): Tensor[] => {
    const [, module = '', part] = /^(?:bert\.)?(.+)\.(weight|bias)$/.exec(source.name) ?? []
    const layer = /\.(\d+)\./.exec(module)?.[1] ?? ''
    const target = modules[module.replace(/\.\d+\./, '.#.')]
    if (!target) return []
    const name = `${target.replace('#', layer)}.${part}`
    const headRows = /attn_[qk]$/.test(target) ? interleavedRows : undefined
    const { shape } = source
    return [{ name, shape, encoding: encodingOf(name, shape, usual), values: () => rowsOf(source, headRows) }]
  })
  if (!ropeFactors) return weights
  const shape = [ropeFactors.length]
  return [...weights, { name: 'rope_freqs.weight', shape, encoding: encodings.f32, values: () => [ropeFactors] }]
}

function encodingOf(name: string, shape: number[], usual: Encoding): Encoding {
  if (shape.length === 1 || name === 'token_types.weight') return encodings.f32
  if (usual === encodings.f16 || shape[1] % blockSize !== 0) return encodings.f16
  // These two turn the last layer into token probabilities, which four bits would blur.
  return name === 'token_embd.weight' || name === 'output.weight' ? encodings.q8_0 : usual
}

/** With `headRows`, the two halves of each head's rows are interleaved. */
async function* rowsOf(source: SourceTensor, headRows?: number): AsyncGenerator<Float32Array> {
  const [rows, width] = [source.shape[0], sizeOf(source.shape.slice(1))]
  const step = headRows ?? Math.ceil(valuesAtOnce / width)
  for (let row = 0; row < rows; row += step) {
    const values = await readValues(source, row * width, Math.min(step, rows - row) * width)
    yield headRows ? interleaved(values, headRows, width) : values
  }
}

function interleaved(head: Float32Array, rows: number, width: number): Float32Array {
  const result = new Float32Array(head.length)
  for (let row = 0; row < rows; row++) {
    const from = (row >> 1) + (row & 1) * (rows / 2)
    result.set(head.subarray(from * width, (from + 1) * width), row * width)
  }
  return result
}
