import { max } from 'd3'
import type { Metric } from './types.ts'

export const bestSeen: Metric = {
  name: 'bestSeen',
  title: 'Best seen ROUGE-L',
  format: 'score',
  role: 'secondary',
  range: [0, 1],
  explanation: 'Best seen is the best response of any round, picked with the reference. No method could return it.',
  rewardedBy: 'rouge',
  score: ({ response, duelled, rouge }) => max([response, ...duelled], (text) => rouge(text, { stem: true }).rougeL.f)!,
}
