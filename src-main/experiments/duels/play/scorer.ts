import { rougeScorer, type RougeScores, type Tokenizer } from '../../../metrics/rouge/rouge.ts'
import { cached } from '../../../foundation/cache.ts'

export type Scorer = (response: string) => RougeScores

/** More than a pool of the default size has responses. */
const remembered = 1024

/** Scores each distinct response once, however many methods and seeds meet it. */
export function cachedScorer(reference: string, tokenizer: Tokenizer, stem = true): Scorer {
  return cached(remembered, rougeScorer(reference, { stem, tokenizer }))
}
