import type { Progress } from './progress.ts'

/** Estimates the seconds left from the pace since the total last changed. Null until there is a pace. */
export function timeLeftEstimator(): (progress: Progress) => number | null {
  let start: (Progress & { at: number }) | undefined
  return (progress) => {
    const now = performance.now()
    if (start?.total !== progress.total || progress.done < start.done) start = { ...progress, at: now }
    const gained = progress.done - start.done
    return gained > 0 ? (((now - start.at) / gained) * (progress.total - progress.done)) / 1000 : null
  }
}
