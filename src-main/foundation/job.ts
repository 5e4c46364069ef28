import { randomUUID } from 'node:crypto'
import { Interruption } from './errors.ts'
import type { TimedProgress, Work } from './progress.ts'
import { timeLeftEstimator } from './time-left.ts'

/** Work that goes on in the background. */
export interface Job<Result = unknown> {
  id: string
  result: Promise<Result>
  /** Resolves when the work has ended, however it did. */
  ended: Promise<void>
  /** Null until the work reports any. */
  progress(): TimedProgress | null
  /** Resolves when the work has ended. */
  cancel(): Promise<void>
}

/** `outer` stops it as `cancel` does. */
export function startJob<Result>(act: (work: Work) => Promise<Result>, outer: AbortSignal): Job<Result> {
  const stop = new AbortController()
  const timeLeft = timeLeftEstimator()
  let latest: TimedProgress | null = null
  const result = act({
    progress: (now) => void (latest = { ...now, secondsLeft: timeLeft(now) }),
    signal: AbortSignal.any([outer, stop.signal]),
  })
  const ended = Promise.allSettled([result]).then(() => undefined)
  return {
    id: randomUUID(),
    result,
    ended,
    progress: () => latest,
    cancel() {
      stop.abort(new Interruption('Cancelled.'))
      return ended
    },
  }
}
