import { createWriteStream, statSync } from 'node:fs'
import { mkdir, rm } from 'node:fs/promises'
import path from 'node:path'
import { pipeline } from 'node:stream/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Dispatcher, Response } from 'undici'
import { Interruption } from '../../foundation/errors.ts'
import { sha256Of } from '../../foundation/hash.ts'
import { describeFault, Refusal } from '../http.ts'

interface RemoteFile {
  url: string
  bytes: number
  sha256?: string
  headers: Record<string, string>
}

let dispatcher: Dispatcher | undefined

/** Unlike calls to a model, downloads follow redirects and use the proxy that the environment names. */
export async function fetchPublic(
  url: string,
  headers: Record<string, string>,
  signal?: AbortSignal,
): Promise<Response> {
  const { EnvHttpProxyAgent, fetch } = await import('undici')
  dispatcher ??= new EnvHttpProxyAgent()
  const response = await fetch(url, { headers, signal, dispatcher })
  if (response.ok) return response
  await response.body?.cancel()
  throw new Refusal(response.status, response.statusText)
}

const tries = 4

/** Continues from whatever `file` already holds. */
export async function download(
  remote: RemoteFile,
  file: string,
  onBytes: (bytes: number) => void,
  signal?: AbortSignal,
): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true })
  for (let failures = 0; sizeOf(file) < remote.bytes;) {
    const before = sizeOf(file)
    try {
      await append(remote, file, onBytes, signal)
    } catch (error) {
      signal?.throwIfAborted()
      failures = sizeOf(file) > before ? 0 : failures + 1
      if (failures === tries) {
        throw new Interruption(`The download of ${remote.url} stopped: ${describeFault(error)}. Try again to continue.`)
      }
      await sleep(500 * failures, undefined, { signal })
    }
  }
  if (sizeOf(file) !== remote.bytes || (remote.sha256 && remote.sha256 !== (await sha256Of(file)))) {
    await rm(file)
    throw new Interruption(`The download of ${remote.url} is damaged and was deleted. Try again.`)
  }
}

async function append(remote: RemoteFile, file: string, onBytes: (bytes: number) => void, signal?: AbortSignal) {
  const held = sizeOf(file)
  const response = await fetchPublic(
    remote.url,
    { ...remote.headers, ...(held && { range: `bytes=${held}-` }) },
    signal,
  )
  let bytes = response.status === 206 ? held : 0
  const output = createWriteStream(file, { flags: bytes ? 'a' : 'w' })
  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of response.body! as AsyncIterable<Uint8Array>) {
      onBytes((bytes += chunk.length))
      yield chunk
    }
  }
  await pipeline(counted, output)
  if (bytes < remote.bytes) throw new Error('the file ended early')
}

function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0
}
