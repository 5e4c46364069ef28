import path from 'node:path'
import { Interruption } from '../errors.ts'
import { inThread, type OpenChannel } from './channels.ts'
import { ModuleFailure } from './failure.ts'
import type { Call, FromThread, ThreadData } from './messages.ts'

/** Each takes what a module passed, unchecked. If one throws, the thread ends, and its calls fail with that error. */
export type Callbacks = Record<string, (...args: unknown[]) => Promise<unknown>>

export interface ModuleThread {
  call(call: Omit<Call, 'callbacks'>, callbacks?: Callbacks): Promise<unknown>
  /** Why it has ended. Every further call fails with this. */
  ending(): { error: unknown; hung: boolean } | undefined
  end(error?: unknown): void
}

const tickSeconds = 0.1
/** Loading may take longer than a call, however short the limit for those. */
const leastSecondsToLoad = 30
/** Twice the largest pool. It stops a loop that asks forever, and so uses none of its own time. */
const mostCallbacks = 20_000

/** One thread with the module loaded. It keeps the process alive only while a call waits. */
export function startThread(data: ThreadData, seconds: number, open: OpenChannel = inThread): ModuleThread {
  const { file } = data
  const waiting: { name: string; resolve(value: unknown): void; reject(error: unknown): void }[] = []
  const callbacks: Callbacks = {}
  let ending: ReturnType<ModuleThread['ending']>
  let [ticks, asked, asking] = [0, 0, 0]

  function end(error?: unknown, hung = false): void {
    ending ??= { error, hung }
    clearInterval(clock)
    close(hung)
    for (const { reject } of waiting.splice(0)) reject(ending.error)
  }
  const failure = (what: string): ModuleFailure => new ModuleFailure(file, `${waiting[0]?.name ?? 'it'} ${what}`)

  // Ticks are counted, not the time that has passed, so that a sleeping machine or a busy caller is no module's fault.
  const clock = setInterval(() => {
    if (waiting.length === 0) return void clock.unref()
    const limit = waiting[0].name === 'loading' ? Math.max(seconds, leastSecondsToLoad) : seconds
    if (asking === 0 && ticks++ * tickSeconds > limit) end(failure(`did not finish in ${limit} s`), true)
  }, tickSeconds * 1000)

  async function serve({ callback, name, args }: Extract<FromThread, { callback: number }>): Promise<void> {
    asking++
    try {
      if (++asked > mostCallbacks) throw failure(`called ${name} more than ${mostCallbacks} times`)
      post({ callback, value: await callbacks[name](...args) })
    } catch (error) {
      end(error)
    }
    asking--
  }

  function onMessage(message: FromThread): void {
    if (ending) return
    if ('callback' in message) return void serve(message)
    if ('changed' in message) {
      const advice = 'Undo that and resume, or start the spec as a new run.'
      return end(new Interruption(`${path.basename(message.changed)} was edited during the run. ${advice}`))
    }
    if ('value' in message) waiting[0].resolve(message.value)
    else if ('threw' in message) waiting[0].reject(failure(`threw ${message.threw}`))
    else waiting[0].reject(failure(`gave ${message.unsendable}, which is not plain data`))
    waiting.shift()
    ticks = asked = 0
  }
  const { post, close } = open(data, onMessage, (what) => end(failure(what)))

  return {
    end,
    ending: () => ending,
    call(call, own = {}) {
      if (ending) return Promise.reject(ending.error)
      Object.assign(callbacks, own)
      clock.ref()
      post({ ...call, callbacks: Object.keys(own) })
      return new Promise((resolve, reject) => waiting.push({ name: call.name, resolve, reject }))
    },
  }
}

export const loading: Omit<Call, 'callbacks'> = { on: 'file', name: 'loading', args: [] }
