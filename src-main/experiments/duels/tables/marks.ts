// Which of a run's scores are in bold, and which have a star.
import { highest, isSignificant } from '../../../figures/marks.ts'
import type { Row } from '../../../figures/types.ts'
import { compare, estimateOf, strataOf, type Scope } from '../scores/aggregate.ts'
import { hasDirection } from '../scores/measures.ts'
import { comparedMethods, type Results } from '../scores/results.ts'
import { spoilersOfRank } from '../warnings.ts'

export interface Marks {
  isBest: boolean
  isSignificant: boolean
}

/**
 * The stars are the tests of the comparison table for the same scopes and metric. A scope in which failures rule out a
 * ranking has no marks.
 */
export function marksOf(
  results: Results,
  scopes: Scope[],
  metric: string,
  against: string | undefined,
): (scope: Scope, label: string) => Marks {
  const keyOf = ({ condition, dataset }: Scope, label: string): string => JSON.stringify([condition, dataset, label])
  const labels = comparedMethods(results).map(({ label }) => label)
  const ranked = scopes.filter((scope) => spoilersOfRank(results, scope).length === 0)
  const best = new Set(
    (hasDirection(metric) ? ranked : []).flatMap((scope) =>
      highest(labels, (label) => estimateOf(strataOf(results, scope, label), metric)).map((label) =>
        keyOf(scope, label),
      ),
    ),
  )
  const significant = new Set(
    (against === undefined ? [] : compare(results, scopes, metric, against))
      .filter(({ scope, adjustedP }) => ranked.includes(scope) && isSignificant(adjustedP))
      .map(({ scope, label }) => keyOf(scope, label)),
  )
  return (scope, label) => ({
    isBest: best.has(keyOf(scope, label)),
    isSignificant: significant.has(keyOf(scope, label)),
  })
}

/** From each cell's key and marks. */
export function rowMarks(cells: [key: string, Marks][]): Pick<Row, 'best' | 'significant'> {
  const keysWith = (mark: keyof Marks): string[] => cells.flatMap(([key, marks]) => (marks[mark] ? key : []))
  return { best: keysWith('isBest'), significant: keysWith('isSignificant') }
}

/** Explains the marks that the rows have. */
export function markNotes(rows: Row[], against: string | undefined): string[] {
  return [
    rows.some(({ best }) => best?.length) && 'The best method is in bold.',
    rows.some(({ significant }) => significant?.length) &&
      `A star marks a difference from ${against} with p < 0.05, by paired t tests over users, Holm-corrected for each metric.`,
  ].filter((note) => note !== false)
}
