import { createReadStream } from 'node:fs'
import { rm } from 'node:fs/promises'
import path from 'node:path'
import type { CreateRequest } from 'ollama'
import { InputError } from '../../foundation/errors.ts'
import { sha256Of } from '../../foundation/hash.ts'
import type { ReportProgress } from '../../foundation/progress.ts'
import { serverFetch, type Connection } from '../http.ts'
import { ollamaClient } from '../ollama/client.ts'
import { chatSettingsOf } from './chat-format.ts'
import { conversionOf } from './gguf/convert.ts'
import { findSnapshot, type Snapshot } from './hub.ts'

/** Whole files in the repository's root, best first. */
const publishedWeights = ['q8_0', 'q4_k_m', 'q4_0', 'b?f16'].map((type) => new RegExp(`^[\\w.-]*${type}\\.gguf$`, 'i'))

/** Makes the Ollama model `name` from a Hugging Face repository. Ollama gets GGUF only, since from 0.34.1 it converts nothing. */
export async function importModel(
  server: Connection,
  name: string,
  repository: string,
  progress: ReportProgress,
): Promise<void> {
  const { signal } = server
  const source = await findSnapshot(repository, signal)
  if (!source) {
    throw new InputError(`Hugging Face does not offer "${repository}". Check the name; a gated model needs HF_TOKEN.`)
  }
  if (!source.files.includes('config.json')) {
    throw new InputError(`"${repository}" has no config.json. For a GGUF repository, name it hf.co/${repository}.`)
  }
  const settings = await chatSettingsOf(source)
  const holder = ggufIn(source) ? source : await findSnapshot(`${repository}-GGUF`, signal)
  const published = holder && ggufIn(holder)
  const [file] = published
    ? await holder.download([published], progress)
    : [await converted(source, `Converting ${name}`, progress, signal)]

  progress({ stage: `Handing ${name} to Ollama`, done: 0, total: 1 })
  const digest = `sha256:${await sha256Of(file)}`
  const upload = { method: 'POST', body: createReadStream(file, { highWaterMark: 1 << 20 }), duplex: 'half' }
  await serverFetch(server)(`${server.url}/api/blobs/${digest}`, upload)
  const request = { model: name, files: { 'model.gguf': digest }, ...settings }
  await ollamaClient(server).create(request as Omit<CreateRequest, 'stream'>)
  for (const { folder } of [source, holder ?? source]) await rm(folder, { recursive: true, force: true })
}

function ggufIn({ files }: Snapshot): string | undefined {
  return publishedWeights.flatMap((pattern) => files.filter((file) => pattern.test(file))).at(0)
}

async function converted(
  source: Snapshot,
  stage: string,
  progress: ReportProgress,
  signal?: AbortSignal,
): Promise<string> {
  const shards = source.files.filter((file) => /^model[\w-]*\.safetensors$/.test(file))
  if (shards.length === 0) throw new InputError(`"${source.repository}" has neither GGUF nor safetensors weights.`)
  const conversion = await conversionOf(source)
  const file = path.join(source.folder, 'converted.gguf')
  const report = (done: number, total: number): void => progress({ stage, done, total })
  await conversion.write(await source.download(shards, progress), file, report, signal)
  return file
}
