import type { Table } from '../figures/types.ts'
import type { RougeScores } from './rouge/rouge.ts'

/** The response that a method returned for one query, with what a metric may use to score it. */
export interface ScoredResponse {
  input: string
  response: string
  reference: string
  /** Whether it met its token cap or looped. A bank does not record that. */
  cutShort: boolean | null
  /** 1, 0.5 or 0 in the evaluator's duel with the naive response. Null with no evaluator, or when it failed. */
  win: number | null
  /** The responses that the method put in its duels. */
  duelled: string[]
  /** The pool's response with the best ROUGE-L. Only a bank knows it. */
  bestInPool: string | null
  /** Scores any text against the reference, with the data set's tokenizer. */
  rouge(text: string, options: { stem: boolean }): RougeScores
  /** Unit vectors. Null with no embedder, or when it refuses a text. */
  embed(texts: string[]): Promise<Float32Array[] | null>
}

/** How reports show a figure that each method has for each user. */
export interface Measure {
  /** Its key in stored scores, tables and JSON, so it never changes. */
  name: string
  title: string
  format: NonNullable<Table['columns'][number]['format']>
  /**
   * A `main` measure stands in the results table and the metric picker, and methods are tested on it. That is the default.
   * A `caveat` stands beside those as a plain mean, `secondary` and `cost` have a table each, and no table shows a `basis`.
   */
  role?: 'main' | 'caveat' | 'secondary' | 'cost' | 'basis'
  /** For axes. */
  unit?: string
  /** The least and the greatest possible value, at which intervals are cut. */
  range?: [number, number]
  /** A sentence for the notes of tables. */
  explanation?: string
  /** A share of answers gets Wilson's interval. A t interval would pass 0 or 1, or have no width when all users agree. */
  isShare?: boolean
  /** The feedback judge that rewards what this measures. Under that judge, it is marked with a dagger. */
  rewardedBy?: 'rouge' | 'model'
}

/** A measure that is scored and stored for each answer. */
export interface Metric extends Measure {
  /** Null means that the metric does not apply. */
  score(scored: ScoredResponse): number | null | Promise<number | null>
}

/** A metric that needs only the texts, so that it can also score the answers of a trial that finished without it. */
export interface TextMetric extends Measure {
  /** Null means that the metric does not apply. */
  score(texts: Pick<ScoredResponse, 'input' | 'response' | 'reference'>): number | null | Promise<number | null>
}
