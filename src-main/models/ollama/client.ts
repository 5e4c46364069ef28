import { Ollama } from 'ollama'
import { z } from 'zod'
import { InputError } from '../../foundation/errors.ts'
import { requestOptionalJson, serverFetch, type Connection } from '../http.ts'

/** The client's own `abort` misses most requests, so each client gets a fetch that carries our signal. */
export function ollamaClient(connection: Connection): Ollama {
  return new Ollama({ host: connection.url, fetch: serverFetch(connection) as typeof fetch })
}

export async function ollamaVersion(connection: Connection): Promise<string> {
  return z.object({ version: z.string() }).parse(await ollamaClient(connection).version()).version
}

/** A build from source calls itself 0.0.0, and is taken to be recent. */
export function isAtLeast(version: string, least: string): boolean {
  return version === '0.0.0' || version.localeCompare(least, 'en', { numeric: true }) >= 0
}

const status = z.object({ cloud: z.object({ disabled: z.boolean() }) })

/** Null for a server too old to say. */
export async function isCloudOff(connection: Connection): Promise<boolean | null> {
  return status.safeParse(await requestOptionalJson(connection, '/api/status')).data?.cloud.disabled ?? null
}

/** Ollama ignores letter case, and reads a name with no tag as ":latest". */
export function canonicalName(name: string): string {
  return name.toLowerCase().replace(/:latest$/, '')
}

/** A name without its tag: gemma4 for gemma4:e4b. */
export function familyOf(name: string): string {
  return canonicalName(name).split(':')[0]
}

export function hasCloudName(name: string): boolean {
  return /[:-]cloud$/.test(canonicalName(name))
}

export function cloudRefusal(name: string): InputError {
  return new InputError(
    `"${name}" is a cloud model: Ollama would send your text to another host. Choose a local model.`,
  )
}
