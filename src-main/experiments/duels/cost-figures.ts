import { union } from 'd3'
import type { FigureOf } from '../../figures/types.ts'
import { axisTitle, caption, heading } from './figures.ts'
import { curveOf, estimateOf, overallScopes, strataOf, type Scope } from './scores/aggregate.ts'
import { comparedMethods, type Results } from './scores/results.ts'
import type { MethodScores } from './scores/user-scores.ts'
import { subjectOf } from './wording.ts'

interface Cost {
  id: string
  title: string
  xLabel: string
  marks: string
  /** For one user. */
  spent(scores: MethodScores): number | null
  seriesOf(label: string): string
}

const costs: Cost[] = [
  {
    id: 'by-choices',
    title: 'Score by total choices',
    xLabel: 'Choices by one user, over all queries',
    marks: "Each method's returned responses, against the duels that it played. A line joins budgets of one method.",
    // The mean per query leaves out failed queries, and would count duels for them that were never played.
    spent: ({ means, byQuery, duels, answers }) =>
      means.duelsPerQuery === null ? null : (duels * byQuery.rougeL.length) / answers,
    seriesOf: (label) => label.replace(/\bbudget: \d+/, 'by budget'),
  },
  {
    id: 'by-generations',
    title: 'Score by generations',
    xLabel: 'Generations per query',
    marks: "Each method's returned responses, against the responses that it had generated.",
    spent: ({ means }) => means.generationsPerQuery,
    seriesOf: (label) => label,
  },
]

/** Quality against what it cost, for a run in which some method has a budget. */
export function costFigures(results: Results): FigureOf<'lines'>[] {
  if (![...results.options.values()].some(({ budget }) => budget !== undefined)) return []
  return overallScopes(results).flatMap((scope) => costs.map((cost) => costFigure(results, scope, cost)))
}

function costFigure(results: Results, scope: Scope, cost: Cost): FigureOf<'lines'> {
  const points = comparedMethods(results).flatMap(({ label }) => {
    const strata = strataOf(results, scope, label)
    const x = curveOf(strata, cost.id, (scores) => [cost.spent(scores)]).at(0)?.mean ?? null
    const selection = { ...scope, label, metric: 'rougeL' }
    return x === null ? [] : { ...estimateOf(strata, 'rougeL'), x, series: cost.seriesOf(label), selection }
  })
  return {
    kind: 'lines',
    ...heading(cost.id, cost.title, scope),
    subject: subjectOf(results, [scope]),
    caption: caption(cost.marks, results, [scope], 'rougeL', points),
    xLabel: cost.xLabel,
    yLabel: axisTitle(results, [scope], 'rougeL'),
    palette: [...union(results.methods.map(({ label }) => cost.seriesOf(label)))],
    points,
  }
}
