// Runs one user's module, where an endless loop or an exit can be stopped without harm to the run.
import { readFileSync } from 'node:fs'
import { registerHooks, stripTypeScriptTypes } from 'node:module'
import path from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { inspect } from 'node:util'
import { parentPort, workerData } from 'node:worker_threads'
import { randomFor, type Purpose } from '../random-stream.ts'
import { digestOf, localFile } from './local-files.ts'
import type { Call, FromThread, ModuleShape, ThreadData, ToThread } from './messages.ts'

type Functions = Record<string, (...args: unknown[]) => unknown>

const { file, digests } = workerData as ThreadData
const port = parentPort!
const send = (message: FromThread): void => port.postMessage(message)
const own = new Set([file])
/** Each own file that has been loaded, with its digest. */
const loaded: Record<string, string> = {}
const awaited = new Map<number, (value: unknown) => void>()
let lastCallback = 0
let exported: Promise<Functions> | undefined
let created: Functions | undefined

// Standard output belongs to the command's JSON document.
Object.defineProperty(process, 'stdout', { value: process.stderr })

registerHooks({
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
      throw new Error(`${source} is imported late by a computed path, so the run cannot record it. Spell the path out.`)
    if (digests && digests[source] !== loaded[source]) {
      send({ changed: source })
      process.exit()
    }
    // Node would go by the nearest package.json, and refuses TypeScript under node_modules.
    const text = bytes.toString()
    if (/\.m?ts$/.test(source))
      return { format: 'module', source: stripTypeScriptTypes(text, { sourceUrl: url }), shortCircuit: true }
    if (source.endsWith('.js') && /^\s*(import|export)\s/m.test(text))
      return { format: 'module', source: text, shortCircuit: true }
    return next(url, context)
  },
})

function callBack(name: string, args: unknown[]): Promise<unknown> {
  const callback = ++lastCallback
  send({ callback, name, args })
  return new Promise((resolve) => awaited.set(callback, resolve))
}

/** Also those that it has from its class. */
function functionsOf(value: unknown): string[] {
  if (typeof value !== 'object' || value === null || value === Object.prototype) return []
  const fields = Object.entries(Object.getOwnPropertyDescriptors(value))
  const names = fields.flatMap(([name, field]) => (typeof field.value === 'function' ? name : []))
  return [...names, ...functionsOf(Object.getPrototypeOf(value))]
}

async function perform({ on, name, args, callbacks, stream }: Call): Promise<unknown> {
  const definition = await (exported ??= import(pathToFileURL(file).href).then((module) => module.default))
  if (on === 'file') {
    const given = typeof definition?.name === 'string' ? definition.name : undefined
    return { name: given, functions: functionsOf(definition), loaded } satisfies ModuleShape
  }
  for (const each of callbacks) (args[0] as Functions)[each] = (...given) => callBack(each, given)
  if (stream !== undefined) (args[0] as Functions).random = (...purpose) => randomFor(stream, ...(purpose as Purpose))
  const value = await (on === 'object' ? created! : definition)[name](...args)
  if (on !== 'export' || name !== 'create') return value
  created = value as Functions
  return functionsOf(value)
}

/** The error, with the innermost line of the module's own code. */
function described(error: unknown): string {
  if (!(error instanceof Error)) return inspect(error)
  const frames = [...(error.stack ?? '').matchAll(/(file:\/\/[^\s)]+?):(\d+)/g)]
  const [, url, line] = frames.find((frame) => own.has(fileURLToPath(frame[1]))) ?? []
  return `${error.name}: ${error.message}${url ? ` (${path.basename(fileURLToPath(url))}, line ${line})` : ''}`
}

async function answer(call: Call): Promise<void> {
  let value: unknown
  try {
    value = await perform(call)
  } catch (error) {
    return send({ threw: described(error) })
  }
  try {
    send({ value: call.ignoresValue ? undefined : value })
  } catch {
    send({ unsendable: inspect(value) })
  }
}

let queue = Promise.resolve()
port.on('message', (message: ToThread) => {
  if ('callback' in message) {
    awaited.get(message.callback)!(message.value)
    awaited.delete(message.callback)
  } else queue = queue.then(() => answer(message))
})
