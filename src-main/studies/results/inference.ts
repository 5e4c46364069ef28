// A blind test has few participants and coarse shares, which are often all the same. A t test has no answer then.
import { range, sum } from 'd3'
import { estimate, pairedTest, stratifiedShare, stratifiedTest } from '../../statistics/inference.ts'
import type { Estimate } from '../../figures/types.ts'

export interface Comparison {
  difference: Estimate
  p: number | null
}

/** Shares of up to eight prompts are whole steps. Others are rounded, which keeps the test exact. */
const steps = 1680

/** Two-sided: the chance of a sum this far from zero, were each difference as likely to have had the other sign. */
export function signFlipP(differences: number[]): number | null {
  if (differences.length === 0) return null
  const sizes = differences.map((difference) => Math.round(Math.abs(difference) * steps))
  const gains = sum(sizes, (size, index) => (differences[index] > 0 ? size : 0))
  const chances = new Float64Array(Math.min(gains, sum(sizes) - gains) + 1)
  chances[0] = 1
  for (const size of sizes) {
    for (let total = chances.length - 1; total >= 0; total--)
      chances[total] = (chances[total] + (total >= size ? chances[total - size] : 0)) / 2
  }
  return Math.min(1, 2 * sum(chances))
}

/** A t interval, cut off at the ends of the scale. Values that do not vary give none. */
export function boundedEstimate(values: number[], lowest: number, highest: number): Estimate {
  return bounded(estimate(values), lowest, highest)
}

/** Wilson's interval where the shares are all the same, or each is 0 or 1. A t interval otherwise. */
export function shareEstimate(shares: number[]): Estimate {
  const byT = boundedEstimate(shares, 0, 1)
  return byT.low === null || shares.every(Number.isInteger) ? stratifiedShare([shares]) : byT
}

export function compareWithin(a: number[], b: number[]): Comparison {
  return {
    difference: bounded(pairedTest(a, b).difference, -1, 1),
    p: signFlipP(a.map((share, index) => share - b[index])),
  }
}

/** Welch's test or, where neither group varies, the exact permutation test. */
export function compareBetween(a: number[], b: number[]): Comparison {
  // The mean of the two strata's means is then the difference of the groups' means.
  const strata = [a.map((x) => 2 * x), b.map((y) => -2 * y)]
  const { difference, p } = stratifiedTest(a.length === 0 || b.length === 0 ? [] : strata)
  const oneDivision = range(a.length).reduce((chance, k) => (chance * (k + 1)) / (b.length + k + 1), 1)
  const exact = difference.mean === 0 ? 1 : 2 * oneDivision
  return { difference: bounded(difference, -1, 1), p: p ?? (difference.low === null ? null : exact) }
}

function bounded({ mean, low, high, n }: Estimate, lowest: number, highest: number): Estimate {
  if (low === null || high === null || low === high) return { mean, low: null, high: null, n }
  return { mean, low: Math.max(lowest, low), high: Math.min(highest, high), n }
}
