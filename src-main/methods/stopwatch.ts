import { setImmediate } from 'node:timers/promises'

export interface Stopwatch {
  /** Runs one step of a method, and adds its computing time. */
  time<Value>(step: () => Promise<Value>): Promise<Value>
  /** The clock stands still while a step waits for this. */
  waitFor<Value>(work: Promise<Value>): Promise<Value>
  /** The milliseconds since the last lap. */
  lap(): number
}

/**
 * Several methods play in one process. Each stretch of computing starts in its own turn of the event loop, so that none
 * is charged for another's.
 */
export function stopwatch(now: () => number = () => performance.now()): Stopwatch {
  let total = 0
  let since = 0
  let waiting = 0
  let inStep = false
  return {
    async time(step) {
      await setImmediate()
      inStep = true
      since = now()
      const value = await step()
      if (waiting === 0) total += now() - since
      inStep = false
      return value
    },
    async waitFor(work) {
      if (waiting++ === 0 && inStep) total += now() - since
      try {
        return await work
      } finally {
        await setImmediate()
        if (--waiting === 0) since = now()
      }
    },
    lap() {
      const milliseconds = total
      total = 0
      return milliseconds
    },
  }
}
