import type { Metric } from '../../src-main/metrics/types.ts'

export const reds: Metric = {
  name: 'reds',
  title: 'Mentions of red',
  format: 'decimal',
  unit: 'words',
  score: ({ response }) => response.split(' ').filter((word) => word === 'red').length,
}
