import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { inspect } from 'node:util'
import type { ZodType } from 'zod'

const longestCause = 300

/** A module threw, hung or gave a wrong value. The message is the cause of a counted failure, and starts with the file. */
export class ModuleFailure extends Error {
  override name = 'ModuleFailure'
  constructor(file: string, what: string) {
    // Causes go into reports and run files, which name no folder.
    const folder = path.join(path.dirname(file), path.sep)
    const plain = what.replaceAll(pathToFileURL(folder).href, '').replaceAll(folder, '').replace(/\s+/g, ' ')
    const cut = plain.length > longestCause ? `${plain.slice(0, longestCause).toWellFormed()}…` : plain
    super(`${path.basename(file)}: ${cut}`)
  }
}

/** What a value from a module must be. */
export interface Expected<Value> {
  schema: ZodType<Value>
  /** Completes "gave 3, not …". */
  words: string
}

/** `what` completes "… 3, not a pair", as "propose gave" does. */
export function checked<Value>(file: string, what: string, value: unknown, { schema, words }: Expected<Value>): Value {
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  const shown = inspect(value, { depth: 1, maxArrayLength: 4, maxStringLength: 40 })
  throw new ModuleFailure(file, `${what} ${shown}, not ${words}`)
}

/** For `catch`: gives a module's failure as a value, and lets any other error pass. */
export function asFailure(error: unknown): ModuleFailure {
  if (error instanceof ModuleFailure) return error
  throw error
}
