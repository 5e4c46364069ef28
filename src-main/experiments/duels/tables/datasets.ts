// The ID-TAP paper's tables of each data set: its main table, the spread behind it, and its timings.
import { union } from 'd3'
import type { Row, Table } from '../../../figures/types.ts'
import {
  datasetScopes,
  estimateOf,
  isMeasured,
  latencyOf,
  overallScopes,
  spreadOf,
  strataOf,
  type Scope,
} from '../scores/aggregate.ts'
import { measureNamed } from '../scores/measures.ts'
import { comparedMethods, type Results } from '../scores/results.ts'
import { intervalNote, listed, metricTitle, scopeColumns, shareNotes, signalNotes } from '../wording.ts'
import { markNotes, marksOf, rowMarks } from './marks.ts'

export const mainMetrics = ['normalisedRougeL', 'winRate']

/** Data sets by methods. It has no rows with a single method. */
export function mainTable(results: Results, against: string | undefined): Table {
  const labels = comparedMethods(results).map(({ label }) => label)
  const metrics = labels.length > 1 ? mainMetrics.filter((metric) => isMeasured(results, metric)) : []
  const scopes = withOverall(results)
  const marks = metrics.map((metric) => ({
    byDataset: marksOf(results, datasetScopes(results), metric, against),
    overall: marksOf(results, overallScopes(results), metric, against),
  }))
  const rows = scopes.flatMap((scope) =>
    metrics.map((metric, at): Row => {
      const marksOfCell = scope.dataset === undefined ? marks[at].overall : marks[at].byDataset
      const means = labels.map((label) => [`method:${label}`, estimateOf(strataOf(results, scope, label), metric).mean])
      return {
        cells: { ...placeOf(scope), metric: metricTitle(results, [scope], metric), ...Object.fromEntries(means) },
        format: measureNamed(metric).format,
        ...rowMarks(labels.map((label) => [`method:${label}`, marksOfCell(scope, label)])),
        selection: { ...scope, label: against!, metric },
      }
    }),
  )
  return {
    id: 'main',
    title: 'Data sets by methods',
    caption: `${listed(metrics)} of each persona-selection method on each data set`,
    columns: [
      ...scopeColumns(scopes),
      { key: 'metric', title: 'Metric' },
      ...labels.map((label) => ({ key: `method:${label}`, title: label })),
    ],
    rows,
    notes: [
      `Means over users, after averaging seeds and queries within each user.${results.datasets.length > 1 ? ' Overall weighs data sets equally.' : ''}`,
      ...metrics.map((metric) => measureNamed(metric).explanation!),
      ...markNotes(rows, against),
      ...signalNotes(results, scopes, metrics),
    ],
  }
}

export function statisticsTable(results: Results, metric: string, against: string | undefined): Table {
  const { title, format } = measureNamed(metric)
  const scopes = withOverall(results)
  const [byDataset, overall] = [datasetScopes, overallScopes].map((of) =>
    marksOf(results, of(results), metric, against),
  )
  const rows = scopes.flatMap((scope) =>
    results.methods.flatMap(({ label }): Row[] => {
      const strata = strataOf(results, scope, label)
      const mean = estimateOf(strata, metric)
      const cells = { ...placeOf(scope), label, users: mean.n, mean, ...spreadOf(strata, metric) }
      const marks = rowMarks([['mean', (scope.dataset === undefined ? overall : byDataset)(scope, label)]])
      return mean.n === 0 ? [] : [{ cells, ...marks, selection: { ...scope, label, metric } }]
    }),
  )
  return {
    id: `statistics-${metric}`,
    title: `Spread of ${title}`,
    caption: `${title} of each method on each data set, with its standard deviation (SD) and standard error (SE) over users`,
    columns: [
      ...scopeColumns(scopes),
      { key: 'label', title: 'Method' },
      { key: 'users', title: 'Users', format: 'count' },
      { key: 'mean', title: metricTitle(results, scopes, metric), format },
      { key: 'sd', title: 'SD', format },
      { key: 'se', title: 'SE', format },
    ],
    rows,
    notes: [
      intervalNote(results, scopes),
      ...shareNotes([metric]),
      `SD is the sample standard deviation over users, and SE the standard error of the mean.${results.datasets.length > 1 ? ' Overall is a mean of means, and so has no SD.' : ''}`,
      ...markNotes(rows, against),
      ...signalNotes(results, scopes, [metric]),
    ],
  }
}

/** It has no rows for a bank, whose responses take no time. */
export function latencyTable(results: Results): Table {
  const scopes = results.run.source === 'live' ? datasetScopes(results) : []
  const rows = scopes.flatMap((scope) =>
    results.methods.flatMap(({ label }) => {
      const latency = latencyOf(strataOf(results, scope, label))
      if (!latency) return []
      const { algorithm, total, share } = latency
      return { cells: { ...scope, label, algorithm, total, share }, selection: { ...scope, label } }
    }),
  )
  const backends = union(results.users.flatMap((user) => user.methods.flatMap((scores) => scores.backends)))
  return {
    id: 'latency',
    title: 'Time per round',
    caption: "The time of one round on each data set, and the share of it that is spent in the method's algorithm",
    columns: [
      ...scopeColumns(scopes),
      { key: 'label', title: 'Method' },
      { key: 'algorithm', title: 'Algorithm (s)', format: 'score' },
      { key: 'total', title: 'End to end (s)', format: 'score' },
      { key: 'share', title: "Algorithm's share", format: 'percent' },
    ],
    rows,
    notes: [
      "Means over users. End to end adds the model servers' time for the responses and verdicts that the method needed, whether live or stored. Building the pool is left out.",
      ...(backends.size > 0 ? [`Back end: ${[...backends].join('; ')}.`] : []),
    ],
  }
}

/** Each condition's data sets, and then all of them together if there are several. */
function withOverall(results: Results): Scope[] {
  return [...Map.groupBy(datasetScopes(results), ({ condition }) => condition)].flatMap(([condition, scopes]) =>
    scopes.length > 1 ? [...scopes, { condition }] : scopes,
  )
}

function placeOf({ condition, dataset = 'Overall' }: Scope): Row['cells'] {
  return { condition, dataset }
}
