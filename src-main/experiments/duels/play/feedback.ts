import { rougeScorer, type RougeScores, type Tokenizer } from '../../../metrics/rouge/rouge.ts'
import { noisyJudge } from '../../../judges/noisy.ts'
import { rougeJudge } from '../../../judges/rouge.ts'
import type { Judge } from '../../../methods/types.ts'
import { randomFor } from '../../../foundation/random.ts'

export type Scorer = (response: string) => RougeScores

/** Scores each distinct response once, however many methods and seeds meet it. */
export function cachedScorer(reference: string, tokenizer: Tokenizer, stem = true): Scorer {
  const score = rougeScorer(reference, { stem, tokenizer })
  const scores = new Map<string, RougeScores>()
  return (response) => {
    if (!scores.has(response)) scores.set(response, score(response))
    return scores.get(response)!
  }
}

export function rougeFeedback(score: Scorer, stream: string, query: number): Judge {
  return rougeJudge(
    (response) => score(response).rougeL.f,
    (round) => randomFor(stream, 'tie', query, round),
  )
}

export function withNoise(judge: Judge, flip: number, stream: string, query: number): Judge {
  return flip === 0 ? judge : noisyJudge(judge, flip, (round) => randomFor(stream, 'flip', query, round))
}
