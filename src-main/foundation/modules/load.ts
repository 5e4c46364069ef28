import { realpathSync } from 'node:fs'
import nodeModule from 'node:module'
import path from 'node:path'
import { InputError, messageOf } from '../errors.ts'
import { fieldError } from '../field-errors.ts'
import { hashOf } from '../hash.ts'
import { fileError } from '../text-file.ts'
import type { ModuleEntry } from './entry.ts'
import { ModuleFailure } from './failure.ts'
import { digestsFrom } from './local-files.ts'
import type { ModuleShape } from './messages.ts'
import { loading, startThread } from './thread.ts'

/** The function that each kind's default export must have. */
const required = { method: 'create', metric: 'score', judge: 'compare', assistant: 'create' }
const defaultSeconds = 30

export type ModuleKind = keyof typeof required

/** A module that is known to load, as plain data that can go to another process. */
export interface LoadedModule {
  kind: ModuleKind
  file: string
  name: string
  /** The entry's own, or else the name. */
  label: string
  options: Record<string, unknown>
  seconds: number
  /** Of its code and of the local files that it imports, wherever they lie. */
  hash: string
  /** By file. */
  digests: Record<string, string>
}

/**
 * Runs the file's top level, in a thread, to learn its name and identity. So call it only to plan or start a run, and never
 * to import or show one. `at` is the entry's place in the spec, such as "methods.1".
 */
export async function loadModule(
  kind: ModuleKind,
  entry: ModuleEntry,
  at: string,
  seconds: number = defaultSeconds,
): Promise<LoadedModule> {
  try {
    return await load(kind, entry, entry.timeoutSeconds ?? seconds)
  } catch (error) {
    const cause = fileError(entry.module, error)
    if (!(cause instanceof InputError || cause instanceof ModuleFailure)) throw error
    throw fieldError(`${at}.module`, messageOf(cause))
  }
}

async function load(kind: ModuleKind, { module, label, options }: ModuleEntry, seconds: number): Promise<LoadedModule> {
  if (!nodeModule.registerHooks)
    throw new InputError(`Modules need Node 22.15 or later, or in Node 23 at least 23.5. This is ${process.version}.`)
  // Only a run from a run file has such a path, and what lies by that name in the present folder may be anyone's.
  if (!path.isAbsolute(module))
    throw new InputError(`The run does not say where ${module} lies. Run its spec file, or choose the module again.`)
  const file = realpathSync(module)
  const thread = startThread({ file }, seconds)
  const { name, functions, loaded } = (await thread.call(loading).finally(thread.end)) as ModuleShape
  if (!name?.trim() || name.length > 80 || !functions.includes(required[kind])) {
    const shape = `{ name: '…', ${required[kind]}(…) { … } }`
    throw new InputError(`${path.basename(file)} is no ${kind}. It needs "export default ${shape}", with a short name.`)
  }
  const digests = { ...digestsFrom(Object.keys(loaded)), ...loaded }
  const placed = Object.entries(digests).map(([each, digest]) => [
    each === file ? '' : path.relative(path.dirname(file), each).replaceAll(path.sep, '/'),
    digest,
  ])
  const hash = hashOf(Object.fromEntries(placed))
  return { kind, file, name, label: label ?? name, options, seconds, hash, digests }
}

/** All that decides what a module does. Its label and its folder do not. */
export function identityOf({ hash, options, seconds }: LoadedModule): string {
  return hashOf(hash, options, seconds)
}
