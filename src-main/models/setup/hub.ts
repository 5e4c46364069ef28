import path from 'node:path'
import { z } from 'zod'
import { InputError, Interruption } from '../../foundation/errors.ts'
import { dataFolder } from '../../foundation/locations.ts'
import type { ReportProgress } from '../../foundation/progress.ts'
import { describeFault, Refusal } from '../http.ts'
import { download, fetchPublic } from './download.ts'

export interface Snapshot {
  repository: string
  folder: string
  /** Relative to the folder. */
  files: string[]
}

const commit = z.object({ sha: z.string().regex(/^\w+$/) })
const tree = z.array(z.object({ path: z.string(), size: z.number(), lfs: z.object({ oid: z.string() }).optional() }))

const weights = /^model[\w-]*\.safetensors$/
const settings =
  /^(config|generation_config|tokenizer|tokenizer_config|special_tokens_map|added_tokens|modules|1_Pooling\/config)\.json$|^tokenizer\.model$|^chat_template\.jinja$/

/** Fetches what Ollama's converter reads from a Hugging Face repository, all from one commit. */
export async function downloadSnapshot(
  repository: string,
  progress: ReportProgress,
  signal?: AbortSignal,
): Promise<Snapshot> {
  const endpoint = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '')
  const headers: Record<string, string> = process.env.HF_TOKEN
    ? { authorization: `Bearer ${process.env.HF_TOKEN}` }
    : {}
  async function ask<Value>(route: string, schema: z.ZodType<Value>): Promise<Value> {
    try {
      return schema.parse(
        await (await fetchPublic(`${endpoint}/api/models/${repository}${route}`, headers, signal)).json(),
      )
    } catch (error) {
      signal?.throwIfAborted()
      if (error instanceof Refusal && [401, 403, 404].includes(error.status)) {
        throw new InputError(
          `Hugging Face does not offer "${repository}" (status ${error.status}). Check the name; a gated model needs HF_TOKEN.`,
        )
      }
      throw new Interruption(`Could not look up ${repository}: ${endpoint} ${describeFault(error)}.`)
    }
  }

  const { sha } = await ask('', commit)
  const listed = await ask('/tree/main?recursive=true', tree)
  const files = listed.filter((file) => weights.test(file.path) || settings.test(file.path))
  if (!files.some((file) => weights.test(file.path))) {
    throw new InputError(
      `"${repository}" has no safetensors weights. For a GGUF repository, name it hf.co/${repository}.`,
    )
  }

  const folder = path.join(dataFolder, 'downloads', `${repository.replace('/', '--')}--${sha}`)
  const total = files.reduce((sum, file) => sum + file.size, 0)
  let before = 0
  for (const file of files) {
    const url = `${endpoint}/${repository}/resolve/${sha}/${file.path}`
    const report = (bytes: number): void =>
      progress({ stage: `Downloading ${repository}`, done: before + bytes, total })
    await download(
      { url, bytes: file.size, sha256: file.lfs?.oid, headers },
      path.join(folder, file.path),
      report,
      signal,
    )
    before += file.size
  }
  return { repository, folder, files: files.map((file) => file.path) }
}
