import { sort, union } from 'd3'
import type { Cell, Table } from '../../../figures/types.ts'
import { isSignificant } from '../../../figures/marks.ts'
import { unrankedNote } from '../../../reports/warnings.ts'
import {
  compare,
  datasetScopes,
  estimateOf,
  isMeasured,
  overallScopes,
  strataOf,
  totalOf,
  type Scope,
  type Strata,
} from '../scores/aggregate.ts'
import { ceilingMethod, measureNamed, measuresIn } from '../scores/measures.ts'
import { comparedMethods, type Results } from '../scores/results.ts'
import { spoilersOfRank } from '../warnings.ts'
import {
  intervalNote,
  listed,
  metricTitle,
  scopeColumns,
  scopeName,
  shareNotes,
  signalNotes,
  subjectOf,
} from '../wording.ts'
import { markNotes, marksOf, rowMarks } from './marks.ts'

export function resultsTable(results: Results, scopes: Scope[], against?: string): Table {
  const byDataset = scopes.some((scope) => scope.dataset !== undefined)
  const table = methodTable(results, scopes, measuresIn(results.run, 'main', 'caveat'), {
    failures: { title: 'Failed', count: (strata) => totalOf(strata, (scores) => scores.failures.length) },
  })
  const compared = measuresIn(results.run, 'main').filter((metric) => table.columns.some(({ key }) => key === metric))
  const marks = compared.map((metric) => marksOf(results, scopes, metric, against))
  const rows = table.rows.map((row) => {
    const { label, ...scope } = row.selection as Scope & { label: string }
    return { ...row, ...rowMarks(compared.map((metric, at) => [metric, marks[at](scope, label)])) }
  })
  const isBare = results.users.length > 0 && !isMeasured(results, 'similarity') && !isMeasured(results, 'winRate')
  return {
    ...table,
    id: byDataset ? 'results-by-dataset' : 'results',
    title: union(scopes.map((scope) => scope.dataset)).size > 1 ? 'Results by data set' : 'Results',
    caption: `${listed(compared)} of the response that each persona-selection method returned${byDataset ? ', by data set' : ''}`,
    rows,
    notes: [
      ...table.notes,
      ...markNotes(rows, against),
      ...(isBare
        ? ['Embedding similarity needs an embedder, and win rate an evaluator: this run measured neither.']
        : []),
      'Failed counts answers over all users, queries and seeds. They are left out, never scored as zero.',
    ],
  }
}

/** One row per method, and one column per data set. */
export function wideTable(results: Results, metric: string, against: string | undefined): Table {
  const { title, format } = measureNamed(metric)
  const scopes = overallScopes(results)
  const [overall, byDataset] = [scopes, datasetScopes(results)].map((some) => marksOf(results, some, metric, against))
  const parts = [
    ...results.datasets.map((dataset) => ({ key: `dataset:${dataset}`, title: dataset, dataset, marks: byDataset })),
    { key: 'overall', title: 'Overall', dataset: undefined, marks: overall },
  ]
  const rows = scopes.flatMap((scope) =>
    rankedMethods(results, scope).map(({ label, ceiling }) => {
      const means = parts.map(({ key, dataset }) => [
        key,
        estimateOf(strataOf(results, { ...scope, dataset }, label), metric).mean,
      ])
      return {
        cells: { ...scope, label: ceiling ? `${label} (ceiling)` : label, ...Object.fromEntries(means) },
        ...rowMarks(parts.map(({ key, dataset, marks }) => [key, marks({ ...scope, dataset }, label)])),
        selection: { ...scope, label, metric },
      }
    }),
  )
  return {
    id: `across-datasets-${metric}`,
    title: `${metricTitle(results, scopes, metric)} across data sets`,
    caption: `${metricTitle(results, scopes, metric)} of each method on each data set`,
    subject: subjectOf(results, scopes),
    columns: [
      ...scopeColumns(scopes),
      { key: 'label', title: 'Method' },
      ...parts.map(({ key, title }) => ({ key, title, format })),
    ],
    rows,
    notes: [
      ...rankNotes(results, scopes),
      `${title}, as means over users. Overall weighs data sets equally.`,
      ...markNotes(rows, against),
      ...signalNotes(results, scopes, [metric]),
    ],
  }
}

export function otherScoresTable(results: Results, scopes: Scope[]): Table {
  return {
    id: 'other-scores',
    title: 'Regret and other scores',
    caption: 'Further scores of the response that each method returned',
    ...methodTable(results, scopes, measuresIn(results.run, 'secondary'), {}),
  }
}

export function costTable(results: Results, scopes: Scope[]): Table {
  const table = methodTable(results, scopes, measuresIn(results.run, 'cost'), {
    undecided: { title: 'Duels with no verdict', count: (strata) => totalOf(strata, (scores) => scores.undecided) },
    ...(results.users.some((user) => user.methods.some((scores) => scores.unevaluated > 0)) && {
      unevaluated: { title: 'Failed evaluations', count: (strata) => totalOf(strata, (scores) => scores.unevaluated) },
    }),
  })
  return { id: 'cost', title: 'Exploration and time', caption: 'Exploration, duels and time of each method', ...table }
}

export function comparisonTable(results: Results, scopes: Scope[], metric: string, against: string): Table {
  const comparisons = compare(results, scopes, metric, against)
  const byDataset = scopes.some((scope) => scope.dataset !== undefined)
  const family = comparisons.filter(({ p }) => p !== null).length
  return {
    id: `comparisons-${metric}${byDataset ? '-by-dataset' : ''}`,
    title: `${measureNamed(metric).title} against ${against}${scopes.length > 1 && byDataset ? ', by data set' : ''}`,
    caption: `Paired differences in ${measureNamed(metric).title} between each method and ${against}`,
    subject: subjectOf(results, scopes),
    columns: [
      ...scopeColumns(scopes),
      { key: 'label', title: 'Method' },
      { key: 'users', title: 'Users', format: 'count' },
      {
        key: 'difference',
        title: `Difference in ${metricTitle(results, scopes, metric)}`,
        format: measureNamed(metric).format,
      },
      { key: 'p', title: 'p', format: 'p' },
      { key: 'adjustedP', title: 'p (Holm)', format: 'p' },
    ],
    rows: comparisons.map(({ scope, label, difference, p, adjustedP }) => ({
      cells: { ...scope, label, users: difference.n, difference, p, adjustedP },
      significant: isSignificant(adjustedP) ? ['difference'] : [],
      selection: { ...scope, label, against, metric },
    })),
    notes: [
      `Each method minus ${against}, on the queries that both completed. ${intervalNote(results, scopes)}`,
      `Two-sided paired t tests, Holm-corrected over the ${family} in this table. A star marks a corrected p < 0.05. The intervals are not corrected.`,
      ...signalNotes(results, scopes, [metric]),
    ],
  }
}

/** Best first, with the ceiling after the ranking. Where failures rule out a ranking, in the order of the spec. */
export function rankedMethods(results: Results, scope: Scope): { label: string; ceiling: boolean; strata: Strata }[] {
  const rows = results.methods.map(({ label, method }) => ({
    label,
    ceiling: method === ceilingMethod,
    strata: strataOf(results, scope, label),
  }))
  const isRanked = spoilersOfRank(results, scope).length === 0
  return sort(rows, ({ ceiling, strata }) => (ceiling ? 2 : isRanked ? -(estimateOf(strata, 'rougeL').mean ?? -1) : 0))
}

function rankNotes(results: Results, scopes: Scope[]): string[] {
  const unranked = scopes.filter((scope) => spoilersOfRank(results, scope).length > 0)
  if (unranked.length === 0) return []
  return [unranked.length < scopes.length ? `${unranked.map(scopeName).join('; ')}: ${unrankedNote}` : unrankedNote]
}

function methodTable(
  results: Results,
  scopes: Scope[],
  wanted: string[],
  counts: Record<string, { title: string; count: (strata: Strata) => number }>,
): Omit<Table, 'id' | 'title'> {
  const compared = comparedMethods(results).length
  const shown = wanted.filter(
    (metric) => metric === 'rougeL' || (isMeasured(results, metric) && (metric !== 'normalisedRougeL' || compared > 1)),
  )
  const cellOf = (strata: Strata, metric: string): [string, Cell][] => {
    const estimate = estimateOf(strata, metric)
    if (estimate.n === 0 && metric !== 'rougeL') return []
    const { role, format } = measureNamed(metric)
    return [[metric, role === 'caveat' || (role === 'cost' && format === 'decimal') ? estimate.mean : estimate]]
  }
  return {
    subject: subjectOf(results, scopes),
    columns: [
      ...scopeColumns(scopes),
      { key: 'label', title: 'Method' },
      { key: 'users', title: 'Users', format: 'count' },
      ...Object.entries(counts).map(([key, { title }]) => ({ key, title, format: 'count' as const })),
      ...shown.map((key) => ({ key, title: metricTitle(results, scopes, key), format: measureNamed(key).format })),
    ],
    rows: scopes.flatMap((scope) =>
      rankedMethods(results, scope).map(({ label, ceiling, strata }) => ({
        cells: {
          ...scope,
          label: ceiling ? `${label} (ceiling)` : label,
          users: estimateOf(strata, 'rougeL').n,
          ...Object.fromEntries(shown.flatMap((metric) => cellOf(strata, metric))),
          ...Object.fromEntries(Object.entries(counts).map(([key, { count }]) => [key, count(strata)])),
        },
        selection: { ...scope, label },
      })),
    ),
    notes: [
      ...rankNotes(results, scopes),
      intervalNote(results, scopes),
      ...shareNotes(shown),
      ...signalNotes(results, scopes, shown),
      ...shown.flatMap((metric) => measureNamed(metric).explanation ?? []),
      ...(compared < results.methods.length
        ? ['The ceiling sees the reference. It is not ranked, tested or normalised.']
        : []),
    ],
  }
}
