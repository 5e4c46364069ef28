// A metric: the share of a response's words that the request does not have. A response that only repeats the request scores 0.
import type { MetricModule } from 'persona-lab'

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []

export default {
  name: 'novelty',
  score({ input, response }) {
    const [asked, words] = [new Set(wordsOf(input)), wordsOf(response)]
    return words.length === 0 ? null : words.filter((word) => !asked.has(word)).length / words.length
  },
} satisfies MetricModule
