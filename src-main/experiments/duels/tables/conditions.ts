import type { Table } from '../../../figures/types.ts'
import { isSignificant } from '../../../figures/marks.ts'
import type { Scope } from '../scores/aggregate.ts'
import { compareConditions } from '../scores/between-conditions.ts'
import { measureNamed } from '../scores/measures.ts'
import type { Results } from '../scores/results.ts'
import { intervalNote, metricTitle, signalNotes, subjectOf } from '../wording.ts'

/** It has no rows without a sweep. */
export function conditionTable(results: Results, metric: string, within: Omit<Scope, 'condition'> = {}): Table {
  const comparisons = compareConditions(results, metric, within)
  const scopes = results.conditions.map((condition) => ({ ...within, condition }))
  const { title, format } = measureNamed(metric)
  return {
    id: `conditions-${metric}`,
    title: `${title} between conditions`,
    caption: `Paired differences in ${title} between the conditions of the sweep`,
    subject: subjectOf(results, scopes),
    columns: [
      { key: 'condition', title: 'Condition' },
      { key: 'against', title: 'Against' },
      { key: 'label', title: 'Method' },
      { key: 'users', title: 'Users', format: 'count' },
      { key: 'difference', title: `Difference in ${metricTitle(results, scopes, metric)}`, format },
      { key: 'p', title: 'p', format: 'p' },
      { key: 'adjustedP', title: 'p (Holm)', format: 'p' },
    ],
    rows: comparisons.map(({ condition, against, label, difference, p, adjustedP }) => ({
      cells: { condition, against, label, users: difference.n, difference, p, adjustedP },
      significant: isSignificant(adjustedP) ? ['difference'] : [],
      selection: { ...within, condition, label, metric, pairedUnder: against },
    })),
    notes: [
      `Each method under a condition, minus itself with one swept key at its first value, on the users and queries that both completed. ${intervalNote(results, scopes)}`,
      `Two-sided paired t tests, Holm-corrected over the ${comparisons.filter(({ p }) => p !== null).length} in this table. A star marks a corrected p < 0.05. The intervals are not corrected.`,
      ...signalNotes(results, scopes, [metric]),
    ],
  }
}
