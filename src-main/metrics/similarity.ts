import { dot } from '../foundation/vectors.ts'
import type { Metric } from './types.ts'

export const similarity: Metric = {
  name: 'similarity',
  title: 'Embedding similarity',
  format: 'score',
  unit: 'cosine',
  range: [-1, 1],
  explanation: "Embedding similarity is the cosine between the response's and the reference's embeddings.",
  async score({ response, reference, embed }) {
    const pair = response.trim() ? await embed([response, reference]) : null
    // Rounding can take a text's cosine with itself past 1.
    return pair && Math.min(1, dot(pair[0], pair[1]))
  },
}
