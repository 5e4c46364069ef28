import { existsSync, renameSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { stringify } from 'yaml'
import { z } from 'zod'
import { InputError } from '../foundation/errors.ts'
import { readYaml } from '../foundation/yaml.ts'
import { serverUrl } from './hosts.ts'
import { providers, type ProviderName } from './providers/index.ts'

const address = z.string().transform((text, context) => {
  const url = text.trim() && serverUrl(text)
  if (!url) context.addIssue(`"${text}" is no server address. Write it like http://127.0.0.1:8080, with no password`)
  return url || ''
})

/** An OpenAI-compatible API's base address. Specs and run files hold it, so it may hold no secret. */
export const endpointAddress = z.string().transform((text, context) => {
  const url = /^\s*https?:\/\/[^?#]+$/i.test(text) && serverUrl(text)
  if (!url) context.addIssue('Write the address like http://127.0.0.1:8000/v1, with no password and no query')
  return (url || '').replace(/\/chat\/completions$/, '')
})

/** The environment variable that holds a key, so that no file holds the secret. */
export const keyVariable = z.string().regex(/^[A-Za-z_]\w*$/, 'Give the name of an environment variable, not the key')

export const serverEntry = z.strictObject({
  url: address,
  provider: z
    .string()
    .toLowerCase()
    .pipe(z.enum(Object.keys(providers) as ProviderName[]))
    .default('ollama'),
  /** Requests that it gets at once. */
  parallel: z.int().min(1).max(256).optional(),
  apiKeyVariable: keyVariable.optional(),
})

export const serverListSchema = z.strictObject({
  /** Whether this machine's Ollama shares the work with the listed servers. */
  localOllama: z.boolean().default(true),
  servers: z
    .array(serverEntry)
    .max(256)
    .refine((all) => new Set(all.map(({ url }) => url)).size === all.length, 'A server is listed twice')
    .nullish()
    .transform((all) => all ?? []),
  /** The assistants on other machines that a LikeBench spec may name. They get no other call. */
  endpoints: z.array(endpointAddress).max(256).nullish(),
})

export type ServerList = z.output<typeof serverListSchema>

/** Whether the user has listed the address's scheme, host and port. */
export function isListed({ servers, endpoints }: ServerList, url: string): boolean {
  return [...servers.map((server) => server.url), ...(endpoints ?? [])].some(
    (each) => new URL(each).origin === new URL(url).origin,
  )
}

const maxBytes = 1 << 20

export function serverListFile(labFolder: string): string {
  return path.join(labFolder, 'servers.yaml')
}

export function readServerList(labFolder: string): ServerList {
  const file = serverListFile(labFolder)
  const result = serverListSchema.safeParse(existsSync(file) ? readYaml(file, maxBytes, {}) : {})
  if (result.success) return result.data
  const [issue] = result.error.issues
  throw new InputError(
    `${file}: ${z.core.toDotPath(issue.path) || 'top level'}: ${issue.message}. The file has "localOllama", "endpoints" and "servers", each with ${Object.keys(serverEntry.shape).join(', ')}.`,
  )
}

export function writeServerList(labFolder: string, list: ServerList): void {
  const file = serverListFile(labFolder)
  writeFileSync(`${file}.new`, `# Every server listed here receives the text of your experiments.\n${stringify(list)}`)
  renameSync(`${file}.new`, file)
}
