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

export const serverEntry = z.strictObject({
  url: address,
  provider: z
    .string()
    .toLowerCase()
    .pipe(z.enum(Object.keys(providers) as ProviderName[]))
    .default('ollama'),
  /** Requests that it gets at once. */
  parallel: z.int().min(1).max(256).optional(),
  /** The environment variable that holds its key, so that the lab folder holds no secret. */
  apiKeyVariable: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, 'Give the name of an environment variable, not the key')
    .optional(),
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
})

export type ServerList = z.output<typeof serverListSchema>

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
    `${file}: ${z.core.toDotPath(issue.path) || 'top level'}: ${issue.message}. The file has "localOllama" and "servers", each with ${Object.keys(serverEntry.shape).join(', ')}.`,
  )
}

export function writeServerList(labFolder: string, list: ServerList): void {
  const file = serverListFile(labFolder)
  writeFileSync(`${file}.new`, `# Every server listed here receives the text of your experiments.\n${stringify(list)}`)
  renameSync(`${file}.new`, file)
}
