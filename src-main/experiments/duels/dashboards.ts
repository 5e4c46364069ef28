import { sort } from 'd3'
import type { Figure, FigureOf, Table } from '../../figures/types.ts'
import { datasetScopes, isMeasured, usersIn, type Scope } from './scores/aggregate.ts'
import { acrossRuns, forestFigure, queryFigure, roundFigure, scoreFigure } from './figures.ts'
import { measureNamed, measuresIn } from './scores/measures.ts'
import { chooseReference, comparedMethods, type Results } from './scores/results.ts'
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
  /** Those of the other runs, each after its run's name. */
  warnings: string[]
}

export interface Ablations {
  results: Table
  forest: Figure
  /** Empty with a single method. */
  comparisons: Table[]
  /** Where the scope spans several data sets. */
  forestByDataset: Figure | null
  /** Where the run has a sweep. */
  byCondition: Figure | null
}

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
    metrics: measuresIn('main')
      .filter((metric) => metric === 'rougeL' || isMeasured(results, metric))
      .map((value) => ({ value, label: measureNamed(value).title })),
  }
}

/** The first run's curves, with those of the others over them. */
export function trajectories(runs: Results[], wanted: Partial<Scope>, metric: string): Trajectories {
  const names = runs.map((results) => {
    const { id, name } = results.run
    const twin = runs.some((other) => other !== results && other.run.name === name)
    return [name, twin && id, scopeIn(results, wanted).condition].filter(Boolean).join(', ')
  })
  const overlay = (draw: typeof roundFigure, scope: Partial<Scope>): FigureOf<'lines'> =>
    acrossRuns(
      runs.map((results, index) => ({
        run: results.run,
        name: names[index],
        figure: draw(results, scopeIn(results, scope)),
      })),
    )
  return {
    byRound: overlay(roundFigure, wanted),
    byQuery: overlay((results, scope) => queryFigure(results, scope, metric), wanted),
    byDataset: datasetsWithin(runs[0], scopeIn(runs[0], wanted)).map((scope) => overlay(roundFigure, scope)),
    warnings: runs.slice(1).flatMap((other, at) => warningsOf(other).map((warning) => `${names[at + 1]}: ${warning}`)),
  }
}

export function ablations(results: Results, wanted: Partial<Scope>, metric: string, reference?: string): Ablations {
  const scope = scopeIn(results, wanted)
  const against = chooseReference(results, reference)
  const conditions = results.conditions.map((condition) => ({ ...scope, condition }))
  const common = {
    results: resultsTable(results, [scope]),
    byCondition: conditions.length > 1 ? scoreFigure(results, conditions, 'scores', 'Score by condition') : null,
  }
  if (against === undefined || comparedMethods(results).length < 2) {
    return {
      ...common,
      forest: scoreFigure(results, [scope], 'scores', 'Score by method'),
      comparisons: [],
      forestByDataset: null,
    }
  }
  const datasets = datasetsWithin(results, scope)
  return {
    ...common,
    forest: forestFigure(results, [scope], metric, against),
    comparisons: [[scope], datasets]
      .filter((scopes) => scopes.length > 0)
      .map((scopes) => comparisonTable(results, scopes, metric, against)),
    forestByDataset: datasets.length > 0 ? forestFigure(results, datasets, metric, against) : null,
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
