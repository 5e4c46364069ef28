import type { HistoryEntry } from '../datasets/types.ts'

export interface Pool {
  personas: { text: string; embedding: Float32Array }[]
  keywords: string[]
}

export interface PoolRequest {
  owner: string
  history: HistoryEntry[]
  count: number
  construction: 'rephrase' | 'keywords'
  /** The cap on one persona's length, in tokens. */
  tokens: number
  /** The user's own personas. Only the keywords are then written. */
  own?: string[]
  models: { generator: string; embedder: string }
}
