// The ID-TAP paper's contrast between pools that were built by rephrasing and from keywords, user by user.
import type { PoolDiagnostics } from '../../../personas/diagnostics.ts'
import { corrected, paired } from '../../../statistics/comparisons.ts'
import { mean, pairedTest, type Test } from '../../../statistics/inference.ts'
import { datasetScopes, scoresOf, usersIn, withinRange, type Scope } from './aggregate.ts'
import type { Results } from './results.ts'
import type { UserScores } from './user-scores.ts'

export type Contrasted = 'meanCosine' | 'explorationRate' | 'rougeL'

/** Keywords minus rephrase, with both means over the same users. */
export interface Contrast extends Test {
  /** Of the keyword pools. */
  scope: Scope
  /** The condition of the rephrased pools. */
  base: string
  /** The values of the sweep's other keys, in words. */
  others: string
  /** Absent for what belongs to the pool itself. */
  label?: string
  rephrase: number | null
  keywords: number | null
  adjustedP: number | null
}

const key = 'personas.construction'

/** One Holm family. It is empty unless the sweep has both constructions. */
export function contrastConstructions(
  results: Results,
  measure: Contrasted,
  pools: Map<string, PoolDiagnostics>,
): Contrast[] {
  const othersOf = (condition: string): string =>
    Object.entries(results.swept.get(condition) ?? {})
      .flatMap(([name, value]) => (name === key ? [] : `${name} = ${value}`))
      .join(', ')
  const isBuilt = (condition: string, way: string): boolean => results.swept.get(condition)?.[key] === way

  const tests = datasetScopes(results).flatMap((scope) => {
    const others = othersOf(scope.condition)
    const base = results.conditions.find((name) => isBuilt(name, 'rephrase') && othersOf(name) === others)
    if (base === undefined || !isBuilt(scope.condition, 'keywords')) return []
    const partners = new Map(usersIn(results, { ...scope, condition: base }).map((user) => [user.user, user]))
    const pairs = usersIn(results, scope).flatMap((own) => {
      const other = partners.get(own.user)
      return other ? { own, other } : []
    })
    const labels = measure === 'meanCosine' ? [undefined] : results.methods.map(({ label }) => label)
    return labels.flatMap((label) => {
      // ROUGE-L is paired by query as well.
      const valuesOf = (user: UserScores): (number | null | undefined)[] => {
        if (label === undefined) return [pools.get(user.poolId)!.meanCosine]
        const scores = scoresOf(user, label)
        return measure === 'rougeL' ? (scores?.byQuery.rougeL ?? []) : [scores?.means[measure]]
      }
      const means = pairs.map(({ own, other }) => {
        const [a, b] = [valuesOf(own), valuesOf(other)]
        return paired(
          a.keys(),
          (at) => a[at],
          (at) => b[at],
        ).map(mean)
      })
      const [keywords, rephrase] = paired(
        means,
        ([own]) => own,
        ([, other]) => other,
      )
      if (keywords.length === 0) return []
      const test = withinRange(pairedTest(keywords, rephrase), measure === 'meanCosine' ? 'similarity' : measure)
      return { scope, base, others, label, rephrase: mean(rephrase), keywords: mean(keywords), ...test }
    })
  })
  return corrected(tests)
}
