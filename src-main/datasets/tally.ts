import type { Skipped } from './types.ts'

/** The account of what was not used. */
export interface Tally {
  skip(reason: string, at: string, count?: number): void
  /** Counts cases of something that cost no whole row. */
  note(remark: string, count?: number): void
  /** Marks the reading as one that version 0.1.0 made otherwise, so that no run mixes the two. */
  revise(): void
  skipped(): Skipped[]
  notes(): string[]
  revised(): boolean
}

export function createTally(): Tally {
  const skipped = new Map<string, Skipped>()
  const notes = new Map<string, number>()
  let revised = false
  return {
    skip(reason, at, count = 1) {
      const earlier = skipped.get(reason) ?? { reason, count: 0, first: at }
      skipped.set(reason, { ...earlier, count: earlier.count + count })
    },
    note: (remark, count = 1) => void notes.set(remark, (notes.get(remark) ?? 0) + count),
    revise: () => void (revised = true),
    revised: () => revised,
    skipped: () => [...skipped.values()].toSorted((a, b) => b.count - a.count),
    notes: () => [...notes].map(([remark, count]) => `${remark}: ${count}`),
  }
}
