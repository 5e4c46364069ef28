import { corrected } from '../../../statistics/comparisons.ts'
import type { Test } from '../../../statistics/inference.ts'
import { pairedDifference, usersIn, type Scope } from './aggregate.ts'
import { comparedMethods, type Results } from './results.ts'

/** One method under `condition`, minus the same method under `against`. */
export interface ConditionComparison extends Test {
  label: string
  condition: string
  against: string
  /** Holm-corrected over the comparisons that were made together. */
  adjustedP: number | null
}

/** Each condition meets those that differ from it only in having one key's first value. They are one Holm family. */
export function compareConditions(
  results: Results,
  metric: string,
  within: Omit<Scope, 'condition'> = {},
): ConditionComparison[] {
  const tests = contrastsOf(results).flatMap(([condition, against]) => {
    const [own, other] = [condition, against].map((name) => usersIn(results, { ...within, condition: name }))
    const partners = new Map(other.map((user) => [JSON.stringify([user.dataset, user.user]), user]))
    return comparedMethods(results).map(({ label }) => ({
      label,
      condition,
      against,
      ...pairedDifference(own, metric, label, label, (user) => partners.get(JSON.stringify([user.dataset, user.user]))),
    }))
  })
  return corrected(tests)
}

function contrastsOf({ conditions, swept }: Results): [condition: string, against: string][] {
  const firstOf = (key: string): unknown => [...swept.values()].find((values) => key in values)![key]
  return conditions.flatMap((condition) =>
    conditions.flatMap((against): [string, string][] => {
      const [own = {}, other = {}] = [swept.get(condition), swept.get(against)]
      // A key that does nothing under one of the two is left out of its values.
      const differing = Object.keys(other).filter((key) => key in own && own[key] !== other[key])
      return differing.length === 1 && other[differing[0]] === firstOf(differing[0]) ? [[condition, against]] : []
    }),
  )
}
