// The F1 of the four forms of ROUGE.
import type { RougeScores } from './rouge/rouge.ts'
import type { Metric } from './types.ts'

function overlap(name: string, title: string, form: keyof RougeScores, stem: boolean): Metric {
  return {
    name,
    title,
    format: 'score',
    role: 'secondary',
    unit: 'F1, 0 to 1',
    range: [0, 1],
    rewardedBy: 'rouge',
    score: ({ response, rouge }) => rouge(response, { stem })[form].f,
  }
}

export const rougeL: Metric = { ...overlap('rougeL', 'ROUGE-L', 'rougeL', true), role: 'main' }
export const rouge1: Metric = overlap('rouge1', 'ROUGE-1', 'rouge1', true)
export const rougeLUnstemmed: Metric = overlap('rougeLUnstemmed', 'ROUGE-L, unstemmed', 'rougeL', false)
export const rouge1Unstemmed: Metric = overlap('rouge1Unstemmed', 'ROUGE-1, unstemmed', 'rouge1', false)
