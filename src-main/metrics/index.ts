import { bestSeen } from './best-seen.ts'
import { chrF } from './chrf.ts'
import { cutShort } from './cut-short.ts'
import { oracle } from './oracle.ts'
import { rouge1, rouge1Unstemmed, rougeL, rougeLUnstemmed } from './overlap.ts'
import { similarity } from './similarity.ts'
import type { Metric, TextMetric } from './types.ts'
import { winRate } from './win-rate.ts'

/** Every answer of a run of duels is scored on these. Tables keep their order. */
export const metrics: Metric[] = [
  rougeL,
  similarity,
  winRate,
  cutShort,
  bestSeen,
  rouge1,
  rougeLUnstemmed,
  rouge1Unstemmed,
  oracle,
]

/** A new run is also scored on these. One that a spec names under `metrics` becomes a main measure. */
export const textMetrics: TextMetric[] = [chrF]
