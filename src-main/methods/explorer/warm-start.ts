import { sum } from 'd3'
import { dot } from '../../foundation/vectors.ts'
import type { Win } from './bradley-terry.ts'

export interface Evidence {
  /** A unit vector. */
  embedding: Float32Array
  /** Only the duels played on this query, and none that it inherited. */
  wins: Win[]
}

/** Earlier queries' wins, weighted by their likeness to the new query, and capped at one query's worth. */
export function inheritedWins(earlier: Evidence[], embedding: Float32Array): Win[] {
  const weights = earlier.map((query) => 1 / (1 + Math.exp(-6 * (Math.max(0, dot(query.embedding, embedding)) - 0.8))))
  const cap = Math.max(1, sum(weights))
  return earlier.flatMap(({ wins }, query) =>
    wins.map((win) => ({ ...win, count: (win.count * weights[query]) / cap })),
  )
}
