import { readFileSync } from 'node:fs'
// Not by name, so that a Node without these functions can still load the engine.
import nodeModule from 'node:module'
import path from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { inspect } from 'node:util'
import { digestOf, localFile } from './local-files.ts'
import type { ThreadData } from './messages.ts'
import { locateSyntaxError } from './syntax-error.ts'

export type Functions = Record<string, (...args: unknown[]) => unknown>

export interface Imported {
  /** The default export, which may be anything. */
  exported: Promise<Functions>
  /** Each own file that has been loaded, with its digest. */
  loaded: Record<string, string>
  /** The error, with the innermost line of the module's own code. */
  described(error: unknown): string
}

/** Runs a module's top level here. If one of its files is not as recorded, this thread or process ends. */
export function importModule({ file, digests }: ThreadData, onChanged?: (file: string) => void): Imported {
  const own = new Set([file])
  const loaded: Record<string, string> = {}
  // Standard output belongs to the command's JSON document, and Node's warning about type stripping to nobody.
  Object.defineProperty(process, 'stdout', { value: process.stderr })
  process.removeAllListeners('warning')

  nodeModule.registerHooks({
    resolve(specifier, context, next) {
      const importer = context.parentURL?.startsWith('file:') ? fileURLToPath(context.parentURL) : ''
      if (!own.has(importer)) return next(specifier, context)
      const local = localFile(specifier, importer)
      const resolved = local ? { url: pathToFileURL(local).href, shortCircuit: true } : next(specifier, context)
      if (resolved.url.startsWith('file:') && /^([./#]|file:)/.test(specifier)) own.add(fileURLToPath(resolved.url))
      return resolved
    },
    load(url, context, next) {
      const source = url.startsWith('file:') ? fileURLToPath(url) : ''
      if (!own.has(source)) return next(url, context)
      const bytes = readFileSync(source)
      loaded[source] = digestOf(bytes)
      if (digests && !digests[source])
        throw new Error(
          `${source} is imported late by a computed path, so the run cannot record it. Spell the path out.`,
        )
      if (digests && digests[source] !== loaded[source]) {
        onChanged?.(source)
        process.exit()
      }
      // Node would go by the nearest package.json, and refuses TypeScript under node_modules.
      const text = bytes.toString()
      if (/\.m?ts$/.test(source))
        return {
          format: 'module',
          source: nodeModule.stripTypeScriptTypes(text, { sourceUrl: url }),
          shortCircuit: true,
        }
      if (source.endsWith('.js') && /^\s*(import|export)\s/m.test(text))
        return { format: 'module', source: text, shortCircuit: true }
      return next(url, context)
    },
  })

  function described(error: unknown): string {
    if (!(error instanceof Error)) return inspect(error)
    const frames = [...(error.stack ?? '').matchAll(/(file:\/\/[^\s)]+?):(\d+)/g)]
    const [, url, line] = frames.find((frame) => own.has(fileURLToPath(frame[1]))) ?? []
    return `${error.name}: ${error.message}${url ? ` (${path.basename(fileURLToPath(url))}, line ${line})` : ''}`
  }

  const exported = import(pathToFileURL(file).href).then(
    (module) => module.default,
    (error: unknown) => {
      if (error instanceof SyntaxError) locateSyntaxError(error, Object.keys(loaded))
      throw error
    },
  )
  // Each call reports a failure to load.
  exported.catch(() => undefined)
  return { exported, loaded, described }
}
