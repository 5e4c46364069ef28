import type { Metric } from './types.ts'

/** What regret is measured from. */
export const oracle: Metric = {
  name: 'oracle',
  title: "The pool's best ROUGE-L",
  format: 'score',
  role: 'basis',
  range: [0, 1],
  score: ({ bestInPool, rouge }) => (bestInPool === null ? null : rouge(bestInPool, { stem: true }).rougeL.f),
}
