import { extent, union } from 'd3'
import { sentences } from '../../figures/captions.ts'
import { counted } from '../../figures/format.ts'
import type { Figure, FigureOf, Point } from '../../figures/types.ts'
import { compare, curveOf, datasetScopes, estimateOf, strataOf, type Scope } from './scores/aggregate.ts'
import { hasDirection, measureNamed } from './scores/measures.ts'
import type { Results } from './scores/results.ts'
import { rankedMethods } from './tables/scores.ts'
import { intervalNote, metricTitle, scopeName, shareNotes, signalNotes, subjectOf } from './wording.ts'

type Lines = FigureOf<'lines'>

export function roundFigure(results: Results, scope: Scope): Lines {
  const points = results.methods.flatMap(({ label }) =>
    curveOf(strataOf(results, scope, label), 'rougeL', (scores) => scores.byRound).map((estimate, index) => ({
      ...estimate,
      x: index + 1,
      series: label,
      selection: { ...scope, label, round: index + 1, metric: 'rougeL' },
    })),
  )
  return {
    kind: 'lines',
    ...heading('by-round', 'Score by round', scope),
    subject: subjectOf(results, [scope]),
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
        selection: { ...scope, label, query: query + 1, metric },
      }),
    ),
  )
  const marks =
    'The response returned for each query, over the users who have that many. Queries differ in difficulty, so compare the gaps.'
  return {
    kind: 'lines',
    ...heading('by-query', 'Score by query', scope, metric),
    subject: subjectOf(results, [scope]),
    caption: caption(marks, results, [scope], metric, points),
    xLabel: 'Query, in the order asked',
    yLabel: axisTitle(results, [scope], metric),
    palette: results.methods.map(({ label }) => label),
    points,
  }
}

/** One panel for each data set of a condition. `curve` is `roundFigure` or `queryFigure`. */
export function panelFigure(results: Results, { condition }: Scope, curve: typeof roundFigure): FigureOf<'panels'> {
  const { id, title, subject, xLabel, yLabel, palette } = curve(results, { condition })
  const scopes = datasetScopes(results).filter((scope) => scope.condition === condition)
  const panels = scopes.map((scope) => ({ ...curve(results, scope), title: scope.dataset! }))
  const marks = `One panel for each data set, on its own scale: ${yLabel} against ${xLabel.toLowerCase()}.`
  const points = panels.flatMap((panel) => panel.points)
  return {
    kind: 'panels',
    id: `panels-${id}`,
    title: `${title}, for each data set`,
    caption: caption(marks, results, scopes, 'rougeL', points),
    ...{ subject, xLabel, yLabel, palette, panels },
  }
}

/** One row per method, or with several scopes, one row per scope. */
export function scoreFigure(results: Results, scopes: Scope[], id: string, title: string, metric = 'rougeL'): Figure {
  const points = scopes.flatMap((scope) =>
    (scopes.length === 1 ? rankedMethods(results, scope) : results.methods).map(({ label }) => ({
      ...estimateOf(strataOf(results, scope, label), metric),
      category: scopes.length === 1 ? label : scopeName(scope),
      series: label,
      selection: { ...scope, label, metric },
    })),
  )
  return {
    kind: 'intervals',
    id,
    title,
    subject: subjectOf(results, scopes),
    caption: caption('The response that each method returned.', results, scopes, metric, points),
    xLabel: axisTitle(results, scopes, metric),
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
    selection: { ...scope, label, against, metric },
  }))
  const byDataset = union(scopes.map((scope) => scope.dataset)).size > 1
  return {
    kind: 'intervals',
    id: byDataset ? 'differences-by-dataset' : 'differences',
    title: `Paired differences from ${against}${byDataset ? ', by data set' : ''}`,
    subject: subjectOf(results, scopes),
    caption: sentences(
      `Each method minus ${against}, on the queries that both completed: left of zero is ${hasDirection(metric) ? 'worse' : 'lower'}`,
      intervalNote(results, scopes),
      sampleSize(points),
      ...signalNotes(results, scopes, [metric]),
    ),
    xLabel: `Difference in ${metricTitle(results, scopes, metric)}`,
    yLabel: '',
    baseline: 0,
    palette: results.methods.map(({ label }) => label),
    points,
  }
}

/** Draws several runs' lines together. A method keeps its colour and symbol, and each run gets its own dashes. */
export function acrossRuns(figures: { run: string; name: string; figure: Lines }[]): Lines {
  const [first, ...others] = figures
  if (others.length === 0) return first.figure
  const points = figures.flatMap(({ run, name, figure }) =>
    figure.points.map((point) => ({
      ...point,
      series: `${point.series} · ${name}`,
      selection: { ...point.selection, run },
    })),
  )
  const notes = others.map(({ name, figure }) =>
    figure.points.some(({ mean }) => mean !== null)
      ? `${name}: ${sampleSize(figure.points)} ${figure.subject}`
      : `${name} has no curve here, because it has no such scores for this data set or user.`,
  )
  return {
    ...first.figure,
    id: `${first.figure.id}-across-runs`,
    subject: `${first.name}. ${first.figure.subject}`,
    caption: `${first.figure.caption} The other runs are not paired with ${first.name}. ${notes.join(' ')}`,
    palette: [...union(figures.flatMap(({ name, figure }) => figure.palette!.map((label) => `${label} · ${name}`)))],
    points,
  }
}

/** Tells a figure or table of one scope, or of another metric than ROUGE-L, from the overall one. */
export function heading(id: string, title: string, scope: Scope, metric = 'rougeL'): { id: string; title: string } {
  const name = scopeName(scope)
  return {
    id: [id, metric !== 'rougeL' && metric, name].filter(Boolean).join('-'),
    title: name ? `${title}: ${name}` : title,
  }
}

export function axisTitle(results: Results, scopes: Scope[], metric: string): string {
  const { title, unit } = measureNamed(metric)
  return metricTitle(results, scopes, metric).replace(title, () => (unit ? `${title} (${unit})` : title))
}

export function caption(marks: string, results: Results, scopes: Scope[], metric: string, points: Point[]): string {
  return [
    marks,
    intervalNote(results, scopes),
    sampleSize(points),
    ...shareNotes([metric]),
    ...signalNotes(results, scopes, [metric]),
  ].join(' ')
}

function sampleSize(points: Point[]): string {
  const [fewest = 0, most = 0] = extent(points, (point) => point.n || undefined)
  const size = `n = ${fewest === most ? '' : `${fewest} to `}${counted(most, 'user')}`
  if (most === 1) return `${size}, which is too few for intervals.`
  const bare = points.some(({ mean, low }) => mean !== null && low === null)
  return `${size}.${bare ? ' An interval needs two users in each data set.' : ''}`
}
