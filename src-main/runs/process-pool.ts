import type { ChildProcess } from 'node:child_process'
import PQueue from 'p-queue'
import { exitOf } from './child.ts'

export interface ProcessPool {
  /**
   * Lends a process to `act`, once one is free. If `signal` aborts, the process gets `stopWith` and is not used again,
   * and the promise rejects with the signal's reason.
   */
  use<Result>(
    act: (child: ChildProcess) => Promise<Result>,
    signal: AbortSignal,
    stopWith?: NodeJS.Signals,
  ): Promise<Result>
  /** Ends every process. */
  stop(): Promise<void>
}

/** A process keeps the memory of its largest job, so it does not wait for another forever. */
const idleMilliseconds = 5 * 60_000

/** Up to `size` processes, each started at first need. The one used last is lent first, since its caches are warm. */
export function processPool(size: number, start: () => ChildProcess): ProcessPool {
  const queue = new PQueue({ concurrency: size })
  const children = new Set<ChildProcess>()
  /** Each with the timer that ends it. */
  const idle = new Map<ChildProcess, NodeJS.Timeout>()

  function wake(child: ChildProcess): ChildProcess {
    clearTimeout(idle.get(child))
    idle.delete(child)
    return child
  }
  function take(): ChildProcess {
    const rested = [...idle.keys()].at(-1)
    if (rested) return wake(rested)
    const child = start()
    children.add(child)
    return child.once('exit', () => children.delete(wake(child)))
  }
  function end(child: ChildProcess): Promise<void> {
    wake(child).kill('SIGKILL')
    return exitOf(child)
  }

  return {
    stop: async () => void (await Promise.all([...children].map(end))),
    async use(act, signal, stopWith = 'SIGKILL') {
      signal.throwIfAborted()
      // The queue would abandon work under way if it had `signal` itself.
      const waiting = new AbortController()
      let child: ChildProcess | undefined
      const stop = (): unknown => (child ? child.kill(stopWith) : waiting.abort())
      signal.addEventListener('abort', stop)
      try {
        return await queue.add(
          async () => {
            const lent = (child = take())
            try {
              return await act(lent)
            } finally {
              if (signal.aborted || !lent.connected) await end(lent)
              else idle.set(lent, setTimeout(end, idleMilliseconds, lent).unref())
              signal.removeEventListener('abort', stop)
            }
          },
          { signal: waiting.signal },
        )
      } catch (error) {
        throw signal.aborted ? signal.reason : error
      }
    },
  }
}
