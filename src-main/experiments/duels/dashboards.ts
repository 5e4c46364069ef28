import { sort } from 'd3'
import type { Figure, FigureOf, Table } from '../../figures/types.ts'
import { datasetScopes, isMeasured, usersIn, type Scope } from './scores/aggregate.ts'
import { acrossRuns, forestFigure, heading, queryFigure, roundFigure, scoreFigure } from './figures.ts'
import { measureNamed, measuresIn } from './scores/measures.ts'
import { chooseReference, comparedMethods, type Results } from './scores/results.ts'
import { conditionTable } from './tables/conditions.ts'
import { comparisonTable, resultsTable } from './tables/scores.ts'
import { warningsOf } from './warnings.ts'
import { provenance } from './wording.ts'

/** What a run has results for, so far. */
export interface Outline {
  /** Changes whenever the run's results do. */
  version: string
  provenance: string
  warnings: string[]
  conditions: { name: string; datasets: { name: string; users: string[] }[] }[]
  labels: string[]
  /** Those that can be compared against: all but the ceiling. */
  compared: string[]
  /** The one compared against by default. */
  against: string | undefined
  metrics: { value: string; label: string }[]
}

export interface Trajectories {
  byRound: FigureOf<'lines'>
  byQuery: FigureOf<'lines'>
  /** By round, where the scope spans several data sets. */
  byDataset: FigureOf<'lines'>[]
  /** The other runs, each with the condition that is drawn. */
  others: { run: string; name: string; conditions: string[]; condition: string }[]
  /** Those of the other runs, each after its run's name. */
  warnings: string[]
}

export interface Ablations {
  results: Table
  forest: Figure
  /** Between methods, and then between a sweep's conditions. */
  comparisons: Table[]
  /** Where the scope spans several data sets. */
  forestByDataset: Figure | null
  /** Where the run has a sweep. */
  byCondition: Figure | null
}

const rawAcrossRuns =
  "This is raw ROUGE-L: the normalised score depends on each run's own methods, so it cannot compare runs."
const naturally = new Intl.Collator('en', { numeric: true }).compare

export function outline(results: Results): Outline {
  const scopes = datasetScopes(results)
  return {
    version: `${results.run.status} ${results.users.length} ${results.run.name} ${results.run.status === 'finished' ? results.run.updatedAt : ''}`,
    provenance: provenance(results),
    warnings: warningsOf(results),
    conditions: results.conditions.map((name) => ({
      name,
      datasets: scopes
        .filter(({ condition }) => condition === name)
        .map((scope) => ({
          name: scope.dataset!,
          users: sort(
            usersIn(results, scope).map(({ user }) => user),
            naturally,
          ),
        })),
    })),
    labels: results.methods.map(({ label }) => label),
    compared: comparedMethods(results).map(({ label }) => label),
    against: chooseReference(results),
    metrics: measuresIn(results.run, 'main')
      .filter((metric) => metric === 'rougeL' || isMeasured(results, metric))
      .map((value) => ({ value, label: measureNamed(value).title })),
  }
}

/** The first run's curves, with those of the others over them. `otherConditions` are by run. */
export function trajectories(
  runs: Results[],
  wanted: Partial<Scope>,
  metric: string,
  otherConditions: Record<string, string> = {},
): Trajectories {
  const shown = runs.map((results, index) => {
    const { id, name } = results.run
    const { condition } = scopeIn(results, { condition: (index > 0 && otherConditions[id]) || wanted.condition })
    const twin = runs.some((other) => other !== results && other.run.name === name)
    return { results, run: id, condition, name: [name, twin && id, condition].filter(Boolean).join(', ') }
  })
  const overlay = (draw: typeof roundFigure, scope: Partial<Scope>): FigureOf<'lines'> =>
    acrossRuns(
      shown.map(({ results, run, name, condition }) => ({
        run,
        name,
        figure: draw(results, scopeIn(results, { ...scope, condition })),
      })),
    )
  // Each run has its own best method, so the same responses would score differently in each.
  const isRelative = metric === 'normalisedRougeL' && runs.length > 1
  const byQuery = overlay((results, scope) => queryFigure(results, scope, isRelative ? 'rougeL' : metric), wanted)
  const others = shown.slice(1)
  return {
    byRound: overlay(roundFigure, wanted),
    byQuery: isRelative ? { ...byQuery, caption: `${rawAcrossRuns} ${byQuery.caption}` } : byQuery,
    byDataset: datasetsWithin(runs[0], scopeIn(runs[0], wanted)).map((scope) => overlay(roundFigure, scope)),
    others: others.map(({ results, run, condition }) => ({
      run,
      name: results.run.name,
      conditions: results.conditions,
      condition,
    })),
    warnings: others.flatMap(({ results, name }) => warningsOf(results).map((warning) => `${name}: ${warning}`)),
  }
}

export function ablations(results: Results, wanted: Partial<Scope>, metric: string, reference?: string): Ablations {
  const scope = scopeIn(results, wanted)
  const against = chooseReference(results, reference)
  const named = <Item extends Figure | Table>(item: Item, of: Scope, shown = metric): Item => ({
    ...item,
    ...heading(item.id, item.title, of, shown),
  })
  const conditions = results.conditions.map((condition) => ({ ...scope, condition }))
  const byCondition = scoreFigure(results, conditions, 'scores-by-condition', 'Score by condition', metric)
  const { condition: _, ...within } = scope
  const swept = [conditionTable(results, metric, within)].filter(({ rows }) => rows.length > 0)
  const common = {
    results: named(resultsTable(results, [scope], against), scope, 'rougeL'),
    byCondition: conditions.length > 1 ? named(byCondition, { ...scope, condition: '' }) : null,
  }
  if (against === undefined || comparedMethods(results).length < 2) {
    return {
      ...common,
      forest: named(scoreFigure(results, [scope], 'scores', 'Score by method', metric), scope),
      comparisons: swept,
      forestByDataset: null,
    }
  }
  const datasets = datasetsWithin(results, scope)
  return {
    ...common,
    forest: named(forestFigure(results, [scope], metric, against), scope),
    comparisons: [[scope], datasets]
      .filter((scopes) => scopes.length > 0)
      .map((scopes) => named(comparisonTable(results, scopes, metric, against), scope, 'rougeL'))
      .concat(swept),
    forestByDataset: datasets.length > 0 ? named(forestFigure(results, datasets, metric, against), scope) : null,
  }
}

/** A run that lacks the condition shows its first. */
function scopeIn({ conditions }: Results, { condition, dataset, user }: Partial<Scope>): Scope {
  return {
    condition: conditions.find((name) => name === condition) ?? conditions[0] ?? '',
    ...(dataset !== undefined && { dataset }),
    ...(user !== undefined && { user }),
  }
}

function datasetsWithin(results: Results, scope: Scope): Scope[] {
  const scopes = datasetScopes(results).filter(({ condition }) => condition === scope.condition)
  return scope.dataset === undefined && scope.user === undefined && scopes.length > 1 ? scopes : []
}
