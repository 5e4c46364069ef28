// Calls into a module. Each rejects with a ModuleFailure if the module throws, hangs or gives a wrong value.
import { setMaxListeners } from 'node:events'
import PQueue from 'p-queue'
import { inThisProcess, inThread } from './channels.ts'
import { checked, ModuleFailure, type Expected } from './failure.ts'
import type { LoadedModule } from './load.ts'
import { loading, startThread, type Callbacks, type ModuleThread } from './thread.ts'

/** The object that a module's `create` gave. It has a thread to itself, so that its hang costs no other its state. */
export interface ModuleObject {
  has(name: string): boolean
  /** With no `expected`, the result is ignored. The first argument gains the callbacks, which outlast the call. */
  call<Value = void>(name: string, args: unknown[], expected?: Expected<Value>, callbacks?: Callbacks): Promise<Value>
  /** Frees its thread for another object. */
  close(): void
}

interface Threads {
  /** Each with the timer that ends it. */
  idle: Map<ModuleThread, NodeJS.Timeout>
  queue: PQueue
  hangs: ModuleFailure[]
  hasEverFinished: boolean
}

/** For a metric or judge that waits on something, such as a server. */
const callsAtOnce = 4
/** A module that has never done anything but hang is given up after so many, or a run would wait for hours. */
const mostHangs = 2
const idleMilliseconds = 60_000

const threadsByCode = new Map<string, Threads>()
let isUnguarded = false

/** From now on, modules run without a thread of their own, or with one again. Only for a process that its parent can replace. */
export function runModulesUnguarded(unguarded: boolean): void {
  isUnguarded = unguarded
}

function threadsOf({ file, hash, seconds }: LoadedModule): Threads {
  const key = `${file} ${hash} ${seconds} ${isUnguarded}`
  if (!threadsByCode.has(key)) {
    const queue = new PQueue({ concurrency: callsAtOnce })
    threadsByCode.set(key, { idle: new Map(), queue, hangs: [], hasEverFinished: false })
  }
  return threadsByCode.get(key)!
}

async function lease(module: LoadedModule, signal?: AbortSignal): Promise<[ModuleThread, release: () => void]> {
  signal?.throwIfAborted()
  const { idle, hangs, hasEverFinished } = threadsOf(module)
  if (!hasEverFinished && hangs.length >= mostHangs) throw hangs[0]
  for (const each of idle.keys()) if (each.ending()) idle.delete(each)
  const rested = [...idle.keys()].at(-1)
  const thread =
    rested ??
    startThread({ file: module.file, digests: module.digests }, module.seconds, isUnguarded ? inThisProcess : inThread)
  clearTimeout(idle.get(thread))
  idle.delete(thread)
  const stop = (): void => thread.end(signal!.reason)
  if (signal) setMaxListeners(0, signal)
  signal?.addEventListener('abort', stop)

  function release(): void {
    signal?.removeEventListener('abort', stop)
    const ending = thread.ending()
    if (ending?.hung) hangs.push(ending.error as ModuleFailure)
    if (ending) return
    threadsOf(module).hasEverFinished = true
    idle.set(thread, setTimeout(thread.end, idleMilliseconds).unref())
  }
  try {
    if (!rested) await thread.call(loading)
    return [thread, release]
  } catch (error) {
    thread.end(error)
    release()
    throw error
  }
}

/** Calls a function of the default export, with the entry's options as its last argument. */
export function callModule<Value>(
  module: LoadedModule,
  name: string,
  argument: object,
  expected: Expected<Value>,
  signal?: AbortSignal,
): Promise<Value> {
  return threadsOf(module).queue.add(async () => {
    const [thread, release] = await lease(module, signal)
    const value = await thread.call({ on: 'export', name, args: [argument, module.options] }).finally(release)
    return checked(module.file, `${name} gave`, value, expected)
  })
}

interface Creation {
  /** The functions that the object must have. */
  needs: string[]
  /** The context gains these. */
  callbacks?: Callbacks
  /** The context gains `random(...purpose)`, which derives from this. */
  stream?: string
  signal?: AbortSignal
}

/** Calls `create(context, options)`. Close the object when its work is over. */
export async function createObject(
  module: LoadedModule,
  context: object,
  { needs, callbacks, stream, signal }: Creation,
): Promise<ModuleObject> {
  const { file, options } = module
  const [thread, close] = await lease(module, signal)
  try {
    const creation = { on: 'export' as const, name: 'create', args: [context, options], stream }
    const functions = (await thread.call(creation, callbacks)) as string[]
    const missing = needs.filter((name) => !functions.includes(name))
    if (missing.length > 0) throw new ModuleFailure(file, `create gave no object with ${missing.join(', ')}`)
    return {
      close,
      has: (name) => functions.includes(name),
      async call(name, args, expected, own) {
        const value = await thread.call({ on: 'object', name, args, ignoresValue: !expected }, own)
        return expected ? checked(file, `${name} gave`, value, expected) : (undefined as never)
      },
    }
  } catch (error) {
    close()
    throw error
  }
}
