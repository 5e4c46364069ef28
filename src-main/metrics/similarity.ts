import { dot } from '../foundation/vectors.ts'
import type { Metric } from './types.ts'

export const similarity: Metric = {
  name: 'similarity',
  title: 'Embedding similarity',
  format: 'score',
  unit: 'cosine',
  explanation: "Embedding similarity is the cosine between the response's and the reference's embeddings.",
  async score({ response, reference, embed }) {
    const pair = response.trim() ? await embed([response, reference]) : null
    return pair && dot(pair[0], pair[1])
  },
}
