import { readFile } from 'node:fs/promises'
import path from 'node:path'
import { sum } from 'd3'
import { z } from 'zod'
import { Interruption } from '../../foundation/errors.ts'
import { dataFolder } from '../../foundation/locations.ts'
import type { ReportProgress } from '../../foundation/progress.ts'
import { describeFault, Refusal } from '../http.ts'
import { download, fetchPublic } from './download.ts'

/** One commit of a Hugging Face repository. Its files are downloaded into `folder` at first need. */
export interface Snapshot {
  repository: string
  folder: string
  files: string[]
  /** Gives the files' paths on this machine. */
  download(files: string[], progress?: ReportProgress): Promise<string[]>
  /** Undefined where the repository has no such file. */
  text(file: string): Promise<string | undefined>
  /** Empty where the repository has no such file. */
  json(file: string): Promise<Record<string, unknown>>
}

const commit = z.object({ sha: z.string().regex(/^\w+$/) })
const tree = z.array(z.object({ path: z.string(), size: z.number(), lfs: z.object({ oid: z.string() }).optional() }))
const jsonObject = z.record(z.string(), z.unknown())

/** Undefined if Hugging Face does not offer the repository to this user. */
export async function findSnapshot(repository: string, signal?: AbortSignal): Promise<Snapshot | undefined> {
  const endpoint = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '')
  const headers: Record<string, string> = process.env.HF_TOKEN
    ? { authorization: `Bearer ${process.env.HF_TOKEN}` }
    : {}
  async function ask<Value>(route: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
    try {
      return schema.parse(
        await (await fetchPublic(`${endpoint}/api/models/${repository}${route}`, headers, signal)).json(),
      )
    } catch (error) {
      signal?.throwIfAborted()
      if (error instanceof Refusal && [401, 403, 404].includes(error.status)) return undefined
      throw new Interruption(`Could not look up ${repository}: ${endpoint} ${describeFault(error)}.`)
    }
  }

  const sha = (await ask('', commit))?.sha
  const listed = sha && (await ask('/tree/main?recursive=true', tree))
  if (!listed) return undefined
  const folder = path.join(dataFolder, 'downloads', `${repository.replace('/', '--')}--${sha}`)
  const snapshot: Snapshot = {
    repository,
    folder,
    files: listed.map((file) => file.path),
    async download(names, progress) {
      const files = listed.filter((file) => names.includes(file.path))
      const total = sum(files, (file) => file.size)
      let before = 0
      for (const file of files) {
        const url = `${endpoint}/${repository}/resolve/${sha}/${file.path}`
        const report = (bytes: number): void =>
          progress?.({ stage: `Downloading ${repository}`, done: before + bytes, total })
        const remote = { url, bytes: file.size, sha256: file.lfs?.oid, headers }
        await download(remote, path.join(folder, file.path), report, signal)
        before += file.size
      }
      return files.map((file) => path.join(folder, file.path))
    },
    async text(name) {
      const [file] = await snapshot.download([name])
      return file && readFile(file, 'utf8')
    },
    json: async (name) => jsonObject.parse(JSON.parse((await snapshot.text(name)) ?? '{}')),
  }
  return snapshot
}
