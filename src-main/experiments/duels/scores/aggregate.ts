// From users to estimates. Over several data sets, each data set weighs the same, as in the ID-TAP paper.
import { max, range, sum } from 'd3'
import type { Estimate } from '../../../figures/types.ts'
import type { UserKey } from '../../../store/results.ts'
import { corrected, paired } from '../../../statistics/comparisons.ts'
import { mean, stratifiedEstimate, stratifiedShare, stratifiedTest, type Test } from '../../../statistics/inference.ts'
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

export function curveOf(strata: Strata, metric: string, read: (scores: MethodScores) => (number | null)[]): Estimate[] {
  const length = max(strata.flat(), (scores) => read(scores).length) ?? 0
  return range(length).map((step) => estimateBy(strata, metric, (scores) => read(scores)[step]))
}

export function totalOf(strata: Strata, read: (scores: MethodScores) => number): number {
  return sum(strata.flat(), read)
}

/** Each user's difference is taken over the queries that both methods completed. */
export function pairedDifference(users: UserScores[], metric: string, label: string, against: string): Test {
  return stratifiedTest(
    byDataset(users, (user) => {
      const [own, other] = [label, against].map((name) => scoresOf(user, name)?.byQuery[metric] ?? [])
      const [a, b] = paired(
        own.keys(),
        (query) => own[query],
        (query) => other[query],
      )
      return mean(a.map((score, index) => score - b[index]))
    }),
  )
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
  return estimate(strata.map((users) => users.map(read).filter((value) => typeof value === 'number')))
}

function scoresOf(user: UserScores, label: string): MethodScores | undefined {
  return user.methods.find((scores) => scores.label === label)
}

function byDataset<Value>(users: UserScores[], read: (user: UserScores) => Value | null | undefined): Value[][] {
  return [...Map.groupBy(users, (user) => user.dataset).values()].map((group) =>
    group.map(read).filter((value) => value !== null && value !== undefined),
  )
}
