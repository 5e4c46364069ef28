import type { HistoryEntry } from '../datasets/types.ts'
import { dot } from '../foundation/vectors.ts'
import type { Gateway } from '../models/types.ts'

export function formatHistory(history: HistoryEntry[]): string {
  const part = (title: string, text: string): string[] => (text ? [`${title}: ${text}`] : [])
  const entries = history.map(({ input, output }) =>
    [...part('Request', input), ...part('Response', output)].join('\n'),
  )
  return entries.join('\n\n') || '(none)'
}

export interface HistorySearch {
  owner: string
  embedder: string
  history: HistoryEntry[]
  /** The query's embedding. */
  near: Float32Array
  count: number
}

/** The entries nearest the query, in their original order, so that prompts for different queries share a prefix. */
export async function nearestHistory(gateway: Gateway, search: HistorySearch): Promise<HistoryEntry[]> {
  const { owner, embedder, history, near, count } = search
  if (history.length <= count) return history
  const texts = history.map((entry) => formatHistory([entry]))
  const vectors = await gateway.embed({ owner, purpose: 'embedding', model: embedder, texts })
  const ranked = vectors
    .map((vector, index) => ({ index, cosine: dot(vector, near) }))
    .sort((a, b) => b.cosine - a.cosine)
  const chosen = new Set(ranked.slice(0, count).map(({ index }) => index))
  return history.filter((_, index) => chosen.has(index))
}
