// From users to estimates. Over several data sets, each data set weighs the same, as in the ID-TAP paper.
import { deviation, max, range, sum } from 'd3'
import type { Estimate } from '../../../figures/types.ts'
import type { UserKey } from '../../../store/results.ts'
import { corrected, paired } from '../../../statistics/comparisons.ts'
import {
  mean,
  stratifiedEstimate,
  stratifiedShare,
  stratifiedTest,
  within,
  type Test,
} from '../../../statistics/inference.ts'
import { measureNamed } from './measures.ts'
import { comparedMethods, type Results } from './results.ts'
import type { MethodScores, UserScores } from './user-scores.ts'

/** Conditions are never pooled. */
export type Scope = Pick<UserKey, 'condition'> & Partial<UserKey>

/** One method's users, by data set. */
export type Strata = MethodScores[][]

export interface Comparison extends Test {
  scope: Scope
  label: string
  /** Holm-corrected over the comparisons that were made together. */
  adjustedP: number | null
}

export function usersIn({ users }: Results, scope: Scope): UserScores[] {
  return users.filter(
    ({ condition, dataset, user }) =>
      condition === scope.condition && dataset === (scope.dataset ?? dataset) && user === (scope.user ?? user),
  )
}

export function overallScopes(results: Results): Scope[] {
  return results.conditions.map((condition) => ({ condition }))
}

export function datasetScopes(results: Results): Scope[] {
  return results.conditions
    .flatMap((condition) => results.datasets.map((dataset) => ({ condition, dataset })))
    .filter((scope) => usersIn(results, scope).length > 0)
}

export function strataOf(results: Results, scope: Scope, label: string): Strata {
  return byDataset(usersIn(results, scope), (user) => scoresOf(user, label))
}

export function estimateOf(strata: Strata, metric: string): Estimate {
  return estimateBy(strata, metric, (scores) => scores.means[metric])
}

/** Over users. Several data sets have a standard error, that of the mean of their means, but no one deviation. */
export function spreadOf(strata: Strata, metric: string): { sd: number | null; se: number | null } {
  const groups = valuesOf(strata, (scores) => scores.means[metric]).filter((values) => values.length > 0)
  if (groups.length === 0 || groups.some((values) => values.length < 2)) return { sd: null, se: null }
  const errors = groups.map((values) => deviation(values)! / Math.sqrt(values.length))
  return { sd: groups.length === 1 ? deviation(groups[0])! : null, se: Math.hypot(...errors) / groups.length }
}

/** Seconds a round, over the users for whom both parts are known. Null if there are none. */
export function latencyOf(strata: Strata): { algorithm: number; total: number; share: number } | null {
  const timed = strata.map((users) => users.filter(({ means }) => means.modelMsPerRound !== null))
  const [own, model] = ['algorithmMsPerRound', 'modelMsPerRound'].map((part) => estimateOf(timed, part))
  if (own.mean === null || !model.mean) return null
  const total = own.mean + model.mean
  return { algorithm: own.mean / 1000, total: total / 1000, share: own.mean / total }
}

export function curveOf(strata: Strata, metric: string, read: (scores: MethodScores) => (number | null)[]): Estimate[] {
  const length = max(strata.flat(), (scores) => read(scores).length) ?? 0
  return range(length).map((step) => estimateBy(strata, metric, (scores) => read(scores)[step]))
}

export function totalOf(strata: Strata, read: (scores: MethodScores) => number): number {
  return sum(strata.flat(), read)
}

/** Each user's difference is taken over the queries that both methods completed. */
export function pairedDifference(
  users: UserScores[],
  metric: string,
  label: string,
  against: string,
  /** Where `against` is looked up, if not among the same scores: the same user under another condition. */
  partnerOf: (user: UserScores) => UserScores | undefined = (user) => user,
): Test {
  const test = stratifiedTest(
    byDataset(users, (user) => {
      const partner = partnerOf(user)
      const own = scoresOf(user, label)?.byQuery[metric] ?? []
      const other = (partner && scoresOf(partner, against))?.byQuery[metric] ?? []
      const [a, b] = paired(
        own.keys(),
        (query) => own[query],
        (query) => other[query],
      )
      return mean(a.map((score, index) => score - b[index]))
    }),
  )
  return withinRange(test, metric)
}

/** A difference is at most the width of the metric's range. */
export function withinRange(test: Test, metric: string): Test {
  const [least, most] = rangeOf(metric)
  return { ...test, difference: within(test.difference, [least - most, most - least]) }
}

/** Every compared method minus `against`, in every scope, as one Holm family. */
export function compare(results: Results, scopes: Scope[], metric: string, against: string): Comparison[] {
  const tests = scopes.flatMap((scope) => {
    const users = usersIn(results, scope)
    return comparedMethods(results)
      .filter(({ label }) => label !== against)
      .map(({ label }) => ({ scope, label, ...pairedDifference(users, metric, label, against) }))
  })
  return corrected(tests)
}

export function isMeasured({ users }: Results, metric: string): boolean {
  return users.some((user) => user.methods.some((scores) => typeof scores.means[metric] === 'number'))
}

function estimateBy(
  strata: Strata,
  metric: string,
  read: (scores: MethodScores) => number | null | undefined,
): Estimate {
  const estimate = measureNamed(metric).isShare ? stratifiedShare : stratifiedEstimate
  return within(estimate(valuesOf(strata, read)), rangeOf(metric))
}

function valuesOf(strata: Strata, read: (scores: MethodScores) => number | null | undefined): number[][] {
  return strata.map((users) => users.map(read).filter((value) => typeof value === 'number'))
}

function rangeOf(metric: string): [number, number] {
  return measureNamed(metric).range ?? [-Infinity, Infinity]
}

export function scoresOf(user: UserScores, label: string): MethodScores | undefined {
  return user.methods.find((scores) => scores.label === label)
}

function byDataset<Value>(users: UserScores[], read: (user: UserScores) => Value | null | undefined): Value[][] {
  return [...Map.groupBy(users, (user) => user.dataset).values()].map((group) =>
    group.map(read).filter((value) => value !== null && value !== undefined),
  )
}
