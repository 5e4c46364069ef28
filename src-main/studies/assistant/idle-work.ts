import { Interruption, messageOf } from '../../foundation/errors.ts'

/** Work for the model that gives way to the person's own conversation. */
export interface IdleWork {
  /** Gives up the step under way, and starts with whatever is now due. */
  restart(): void
  /** No step runs until `act` has ended. */
  yieldTo<Value>(act: () => Promise<Value>): Promise<Value>
  /** Why the last step failed. It is shown and never logged, since it may quote a prompt. */
  problem(): string | null
  close(): Promise<void>
}

/** A conversation's next turn often comes sooner, and is quicker while the server still has its prefix. */
const quietMilliseconds = 120_000

/** Repeats `step` until it returns false. After a conversation it waits for quiet, unless someone `isAwaited` it. */
export function startIdleWork(step: (signal: AbortSignal) => Promise<boolean>, isAwaited: () => boolean): IdleWork {
  let stop = new AbortController()
  let running = Promise.resolve()
  let timer: NodeJS.Timeout | undefined
  let problem: string | null = null
  /** Requests being served, and one more for good once it is closed. */
  let holds = 0

  function halt(): void {
    clearTimeout(timer)
    stop.abort(new Interruption('Other work came first.'))
  }

  async function repeat(signal: AbortSignal): Promise<void> {
    try {
      while (!signal.aborted && (await step(signal)));
    } catch (error) {
      if (!signal.aborted) problem = messageOf(error)
    }
  }

  function restart(): void {
    halt()
    problem = null
    if (holds > 0) return
    const { signal } = (stop = new AbortController())
    running = running.then(() => repeat(signal))
  }

  return {
    restart,
    problem: () => problem,
    async yieldTo(act) {
      holds++
      halt()
      try {
        return await act()
      } finally {
        if (--holds === 0) timer = setTimeout(restart, isAwaited() ? 0 : quietMilliseconds).unref()
      }
    },
    close() {
      holds++
      halt()
      return running
    },
  }
}
