import { sum } from 'd3'
import { dot } from '../../foundation/vectors.ts'
import type { Win } from './bradley-terry.ts'

export interface Evidence {
  /** A unit vector. */
  embedding: Float32Array
  /** Only the duels played on this query, and none that it inherited. */
  wins: Win[]
}

/** Of the sigmoid that turns two queries' cosine into a weight. */
export const paperWarmStart = { slope: 6, midpoint: 0.8 }

/** Earlier queries' wins, weighted by their likeness to the new query, and capped at one query's worth. */
export function inheritedWins(
  earlier: Evidence[],
  embedding: Float32Array,
  { slope = paperWarmStart.slope, midpoint = paperWarmStart.midpoint }: Partial<typeof paperWarmStart> = {},
): Win[] {
  const weights = earlier.map(
    (query) => 1 / (1 + Math.exp(-slope * (Math.max(0, dot(query.embedding, embedding)) - midpoint))),
  )
  const cap = Math.max(1, sum(weights))
  return earlier.flatMap(({ wins }, query) =>
    wins.map((win) => ({ ...win, count: (win.count * weights[query]) / cap })),
  )
}
