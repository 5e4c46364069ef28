import type { Metric } from './types.ts'

export const winRate: Metric = {
  name: 'winRate',
  title: 'Win rate',
  format: 'percent',
  unit: '0 to 1',
  range: [0, 1],
  explanation: 'Win rate is the share of responses that the evaluator prefers to the naive one; a tie counts half.',
  isShare: true,
  rewardedBy: 'model',
  score: ({ win }) => win,
}
