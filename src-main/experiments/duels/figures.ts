import { extent, union } from 'd3'
import { counted } from '../../figures/format.ts'
import type { Figure, FigureOf, Point } from '../../figures/types.ts'
import type { Run } from '../../store/runs.ts'
import { compare, curveOf, estimateOf, strataOf, type Scope } from './scores/aggregate.ts'
import { measureNamed } from './scores/measures.ts'
import type { Results } from './scores/results.ts'
import { rankedMethods } from './tables/scores.ts'
import { intervalNote, metricTitle, scopeName, shareNotes, signalNotes } from './wording.ts'

type Lines = FigureOf<'lines'>

export function roundFigure(results: Results, scope: Scope): Lines {
  const points = results.methods.flatMap(({ label }) =>
    curveOf(strataOf(results, scope, label), 'rougeL', (scores) => scores.byRound).map((estimate, index) => ({
      ...estimate,
      x: index + 1,
      series: label,
      selection: { ...scope, label, round: index + 1 },
    })),
  )
  return {
    kind: 'lines',
    ...heading('by-round', 'Score by round', scope),
    caption: caption('The response that each method would return after each duel.', results, [scope], 'rougeL', points),
    xLabel: 'Duels on the query',
    yLabel: axisTitle(results, [scope], 'rougeL'),
    palette: results.methods.map(({ label }) => label),
    points,
  }
}

export function queryFigure(results: Results, scope: Scope, metric = 'rougeL'): Lines {
  const points = results.methods.flatMap(({ label }) =>
    curveOf(strataOf(results, scope, label), metric, (scores) => scores.byQuery[metric] ?? []).map(
      (estimate, query) => ({
        ...estimate,
        x: query + 1,
        series: label,
        selection: { ...scope, label, query: query + 1 },
      }),
    ),
  )
  const subject =
    'The response returned for each query, over the users who have that many. Queries differ in difficulty, so compare the gaps.'
  return {
    kind: 'lines',
    ...heading('by-query', 'Score by query', scope),
    caption: [caption(subject, results, [scope], metric, points), ...shareNotes([metric])].join(' '),
    xLabel: 'Query, in the order asked',
    yLabel: axisTitle(results, [scope], metric),
    palette: results.methods.map(({ label }) => label),
    points,
  }
}

/** One row per method, or with several scopes, one row per scope. */
export function scoreFigure(results: Results, scopes: Scope[], id: string, title: string): Figure {
  const points = scopes.flatMap((scope) =>
    (scopes.length === 1 ? rankedMethods(results, scope) : results.methods).map(({ label }) => ({
      ...estimateOf(strataOf(results, scope, label), 'rougeL'),
      category: scopes.length === 1 ? label : scopeName(scope),
      series: label,
      selection: { ...scope, label },
    })),
  )
  return {
    kind: 'intervals',
    id,
    title,
    caption: caption('The response that each method returned.', results, scopes, 'rougeL', points),
    xLabel: axisTitle(results, scopes, 'rougeL'),
    yLabel: '',
    palette: results.methods.map(({ label }) => label),
    points,
  }
}

export function forestFigure(results: Results, scopes: Scope[], metric: string, against: string): Figure {
  const points = compare(results, scopes, metric, against).map(({ scope, label, difference }) => ({
    ...difference,
    category: scopes.length === 1 ? label : scopeName(scope),
    series: label,
    selection: { ...scope, label, against },
  }))
  const byDataset = scopes.length > 1 && scopes[0].dataset !== undefined
  const subject = `Each method minus ${against}, on the queries that both completed: left of zero is worse.`
  return {
    kind: 'intervals',
    id: byDataset ? 'differences-by-dataset' : 'differences',
    title: `Paired differences from ${against}${byDataset ? ', by data set' : ''}`,
    caption: caption(subject, results, scopes, metric, points),
    xLabel: `Difference in ${metricTitle(results, scopes, metric)}`,
    yLabel: '',
    baseline: 0,
    palette: results.methods.map(({ label }) => label),
    points,
  }
}

/** Draws several runs' lines together. A method keeps its colour, and each run gets its own dashes. */
export function acrossRuns(figures: { run: Run; name: string; figure: Lines }[]): Lines {
  const [first, ...rest] = figures
  const others = rest.filter(({ figure }) => figure.points.length > 0)
  if (others.length === 0) return first.figure
  const points = [first, ...others].flatMap(({ run, name, figure }) =>
    figure.points.map((point) => ({
      ...point,
      series: run === first.run ? point.series : `${point.series} · ${name}`,
      selection: { ...point.selection, run: run.id },
    })),
  )
  const notes = others.map(({ run, name, figure }) => `${name}: ${sampleSize(figure.points)} ${sourceOf(run)}`)
  return {
    ...first.figure,
    caption: `${first.figure.caption} Other runs are not paired with this one. ${notes.join(' ')}`,
    palette: [
      ...union(
        first.figure.palette!,
        points.map(({ series }) => series),
      ),
    ],
    points,
  }
}

function heading(id: string, title: string, scope: Scope): { id: string; title: string } {
  const name = scopeName(scope)
  return name ? { id: `${id}-${name}`, title: `${title}: ${name}` } : { id, title }
}

function axisTitle(results: Results, scopes: Scope[], metric: string): string {
  const { title, unit } = measureNamed(metric)
  return metricTitle(results, scopes, metric).replace(title, () => (unit ? `${title} (${unit})` : title))
}

function caption(subject: string, results: Results, scopes: Scope[], metric: string, points: Point[]): string {
  return [
    subject,
    intervalNote(results, scopes),
    sampleSize(points),
    sourceOf(results.run),
    ...signalNotes(results, scopes, [metric]),
  ].join(' ')
}

function sampleSize(points: Point[]): string {
  const [fewest = 0, most = 0] = extent(points, (point) => point.n || undefined)
  const size = `n = ${fewest === most ? '' : `${fewest} to `}${counted(most, 'user')}`
  if (most === 1) return `${size}, so intervals are undefined.`
  const bare = points.some(({ mean, low }) => mean !== null && low === null)
  return `${size}.${bare ? ' An interval needs two users in each data set.' : ''}`
}

function sourceOf({ source, status }: Run): string {
  return `${source === 'live' ? 'Live' : 'Recorded'} responses, simulated feedback${status === 'finished' ? '' : ', incomplete run'}.`
}
