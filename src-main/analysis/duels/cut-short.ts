import { estimateOf, overallScopes, strataOf } from './aggregate.ts'
import type { Results } from './results.ts'

const tolerated = 0.05

/** One warning for each condition under which a method had more than 5% of its responses cut short. */
export function cutShortWarnings(results: Results): string[] {
  return overallScopes(results).flatMap((scope) => {
    const affected = results.methods.flatMap(({ label }) => {
      const share = estimateOf(strataOf(results, scope, label), 'cutShort').mean ?? 0
      // A mean of means can pass an exact 5% by rounding alone.
      return share > tolerated + 1e-12 ? `${label} (${(100 * share).toFixed(1)}%)` : []
    })
    if (affected.length === 0) return []
    const where = scope.condition && ` under ${scope.condition}`
    return `Responses met their token cap or looped${where}: ${affected.join(', ')}. They are scored as they are, so scores partly reflect the cap.`
  })
}
