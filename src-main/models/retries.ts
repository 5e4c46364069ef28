import { tuning } from './deadline.ts'

/** Faults in a row before a server counts as down. */
export const tries = 5

/** 1, 2, 4, 8, 16 and then 30 times the first wait. */
export function backoffMilliseconds(faults: number): number {
  return (tuning('PERSONA_LAB_RETRY_SECONDS') ?? 1) * 1000 * Math.min(2 ** (faults - 1), 30)
}

/** The longest wait that a server's Retry-After header gets. */
export const longestRetryAfterMilliseconds = 120_000
