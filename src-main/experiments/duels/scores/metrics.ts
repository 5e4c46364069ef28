import type { Table } from '../../../figures/types.ts'

/** Scores that are kept per query, so that methods can be paired on them. */
export const pairedMetrics = ['rougeL', 'normalisedRougeL', 'similarity', 'winRate'] as const
export type PairedMetric = (typeof pairedMetrics)[number]

export const metrics = {
  rougeL: { title: 'ROUGE-L', format: 'score' },
  normalisedRougeL: { title: 'Normalised ROUGE-L', format: 'score' },
  similarity: { title: 'Embedding similarity', format: 'score' },
  winRate: { title: 'Win rate', format: 'percent' },
  cutShort: { title: 'Cut short', format: 'percent' },
  regret: { title: 'Regret', format: 'score' },
  bestSeen: { title: 'Best seen ROUGE-L', format: 'score' },
  rouge1: { title: 'ROUGE-1', format: 'score' },
  rougeLUnstemmed: { title: 'ROUGE-L, unstemmed', format: 'score' },
  rouge1Unstemmed: { title: 'ROUGE-1, unstemmed', format: 'score' },
  generationsPerQuery: { title: 'Generations per query', format: 'decimal' },
  duelsPerQuery: { title: 'Duels per query', format: 'decimal' },
  explorationRate: { title: 'Exploration rate', format: 'percent' },
  algorithmMsPerRound: { title: 'Algorithm ms per round', format: 'decimal' },
  modelMsPerRound: { title: 'Model ms per round', format: 'decimal' },
  modelMsPerQuery: { title: 'Model ms per query', format: 'decimal' },
} as const satisfies Record<string, Omit<Table['columns'][number], 'key'>>

export type Metric = keyof typeof metrics
export const metricNames = Object.keys(metrics) as [Metric, ...Metric[]]

/** Shares of answers, whose t intervals would pass 0 or 1, or have no width when all users agree. */
export const shareMetrics: Metric[] = ['winRate', 'cutShort']

export const winRateIntervalNote =
  "The win rate's interval is instead Wilson's, with each user as one trial. It stays within 0 and 100%, and errs on the wide side."

/** What ID-TAP's margin is measured over. Any other method is a contender. */
export const baselineMethods = ['naive', 'random', 'persona-agent', 'knockout', 'double-ts', 'pohf']

/** A ceiling: shown, but never ranked, tested or used to normalise. */
export const ceilingMethod = 'oracle'
