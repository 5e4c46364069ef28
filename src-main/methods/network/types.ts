export type Training = 'fast' | 'paper'

/** The sizes of the two inputs and of the hidden layer, each a multiple of four. A query size of 0 leaves it out. */
export interface Shape {
  query: number
  persona: number
  width: number
}

/** Never changed once made, so that copies of a method can share it. */
export interface Weights {
  shape: Shape
  /**
   * Rows of `width` values: one per query input, one per persona input, the hidden bias, the output weights. An output
   * bias would cancel from every duel and every softmax, so there is none.
   */
  values: Float32Array
  /** AdamW's first moments, then its second. Absent before the first step. */
  moments?: Float32Array
  steps: number
}

/** A duel as the network sees it. Equal inputs are the same array. */
export interface Example {
  query: Float32Array
  champion: Float32Array
  challenger: Float32Array
  /** The champion's share of the win: 1, ½ or 0. */
  outcome: number
}

/** Examples with each distinct input listed once, so that a step encodes it once. */
export interface Batch {
  queries: Float32Array[]
  personas: Float32Array[]
  duels: { query: number; champion: number; challenger: number; outcome: number }[]
}

/** Holds working memory from its start until `finish`. Only one may be open at a time. */
export interface Trainer {
  /**
   * One AdamW step. Returns the mean loss before it. `masks` has two places in the dropout strip per duel: the
   * champion's and the challenger's.
   */
  step(batch: Batch, masks: number[], rate: number): number
  finish(): Weights
}

export interface NetworkOptions {
  training: Training
  /** Whether the query is an input. */
  contextual: boolean
  /** Whether weights and duels carry over to the user's next query. */
  neuralHistory: boolean
}
