// Intervals are 95% and tests two-sided. What the data cannot define is null, never zero.
import { rank, sum, variance } from 'd3'
import jStat from 'jstat'
import type { Estimate } from '../figures/types.ts'

type Values = readonly number[]

export interface Test {
  difference: Estimate
  /** Undefined with fewer than two units, or when the differences do not vary. */
  t: number | null
  p: number | null
}

interface LinearFit {
  slope: number
  intercept: number
  /** Undefined when y does not vary. */
  r2: number | null
  /** For a slope of zero, if the points are independent. Undefined with two points or an exact fit. */
  p: number | null
}

const normalQuantile = 1.959963984540054
/** A spread this small beside the values themselves is rounding, not variation. */
const rounding = 1e-13

export function mean(values: Values): number | null {
  return values.length === 0 ? null : sum(values) / values.length
}

/** The mean of independent units with Student's t interval. */
export function estimate(values: Values): Estimate {
  return stratifiedEstimate([values])
}

/** The mean of the strata's means, each weighted equally, with a Welch-Satterthwaite interval. */
export function stratifiedEstimate(strata: readonly Values[]): Estimate {
  return stratifiedTest(strata).difference
}

/** Cuts an interval to the values that are possible. That loses no coverage, because the truth lies among them. */
export function within({ mean, low, high, n }: Estimate, [least, most]: readonly [number, number]): Estimate {
  return { mean, low: low === null ? null : Math.max(least, low), high: high === null ? null : Math.min(most, high), n }
}

/** Tests whether a - b has mean zero. */
export function pairedTest(a: Values, b: Values): Test {
  return stratifiedTest([zip(a, b).map(([x, y]) => x - y)])
}

/** Tests whether the equally weighted mean of the strata's mean differences is zero. Empty strata do not count. */
export function stratifiedTest(differences: readonly Values[]): Test {
  const strata = differences.filter((values) => values.length > 0)
  const n = sum(strata, (values) => values.length)
  const centre = mean(strata.map((values) => mean(values)!))
  const result = (low: number | null, high: number | null, t: number | null = null, p: number | null = null): Test => ({
    difference: { mean: centre, low, high, n },
    t,
    p,
  })
  if (centre === null || strata.some((values) => values.length < 2)) return result(null, null)

  const shares = strata.map((values) => variance(values)! / values.length / strata.length ** 2)
  const error = Math.sqrt(sum(shares))
  if (error <= rounding * Math.abs(centre)) return result(centre, centre)
  const degrees = 1 / sum(shares.map((share, i) => (share / error ** 2) ** 2 / (strata[i].length - 1)))
  const margin = tQuantile(degrees) * error
  return result(centre - margin, centre + margin, centre / error, twoSidedP(centre / error, degrees))
}

/** Holm's step-down correction, in the given order. Undefined tests stay so, and are not counted in the family. */
export function holm(ps: readonly (number | null)[]): (number | null)[] {
  const ascending = ps.flatMap((p, index) => (p === null ? [] : [{ p, index }])).sort((a, b) => a.p - b.p)
  const adjusted: (number | null)[] = ps.map(() => null)
  let highest = 0
  for (const [position, { p, index }] of ascending.entries()) {
    highest = Math.min(1, Math.max(highest, p * (ascending.length - position)))
    adjusted[index] = highest
  }
  return adjusted
}

/** Ordinary least squares. Undefined unless x varies. */
export function linearFit(xs: Values, ys: Values): LinearFit | null {
  const r = pearson(xs, ys)
  if (!varies(xs)) return null
  const slope = r === null ? 0 : r * Math.sqrt(variance(ys)! / variance(xs)!)
  const degrees = xs.length - 2
  const testable = r !== null && degrees > 0 && 1 - r ** 2 > rounding
  return {
    slope,
    intercept: mean(ys)! - slope * mean(xs)!,
    r2: r === null ? null : r ** 2,
    p: testable ? twoSidedP(r * Math.sqrt(degrees / (1 - r ** 2)), degrees) : null,
  }
}

/** A share of independent trials with Wilson's interval. */
export function proportion(successes: number, n: number): Estimate {
  if (n === 0) return { mean: null, low: null, high: null, n }
  const z2 = normalQuantile ** 2
  const centre = (successes + z2 / 2) / (n + z2)
  const margin = (normalQuantile * Math.sqrt((successes * (n - successes)) / n + z2 / 4)) / (n + z2)
  return {
    mean: successes / n,
    low: successes === 0 ? 0 : centre - margin,
    high: successes === n ? 1 : centre + margin,
    n,
  }
}

/**
 * For units that each hold a share from 0 to 1. Wilson's interval treats each as a single trial, the most that a share can
 * vary. Strata weigh equally, and their intervals are joined by the method of variance estimates recovery (Zou, Huang and
 * Zhang, 2009).
 */
export function stratifiedShare(strata: readonly Values[]): Estimate {
  const parts = strata.filter((shares) => shares.length > 0).map((shares) => proportion(sum(shares), shares.length))
  const n = sum(parts, (part) => part.n)
  const centre = mean(parts.map((part) => part.mean!))
  if (centre === null || parts.some((part) => part.n < 2)) return { mean: centre, low: null, high: null, n }
  const margin = (end: 'low' | 'high'): number =>
    Math.hypot(...parts.map((part) => part[end]! - part.mean!)) / parts.length
  return { mean: centre, low: Math.max(0, centre - margin('low')), high: Math.min(1, centre + margin('high')), n }
}

function pearson(xs: Values, ys: Values): number | null {
  const pairs = zip(xs, ys)
  if (!varies(xs) || !varies(ys)) return null
  const [xMean, yMean] = [mean(xs)!, mean(ys)!]
  const covariance = sum(pairs, ([x, y]) => (x - xMean) * (y - yMean)) / (pairs.length - 1)
  return Math.max(-1, Math.min(1, covariance / Math.sqrt(variance(xs)! * variance(ys)!)))
}

export function spearman(xs: Values, ys: Values): number | null {
  return pearson(midRanks(xs), midRanks(ys))
}

/** Two raters' agreement on categories, beyond chance. Undefined when chance alone gives full agreement. */
export function cohenKappa<Label>(a: readonly Label[], b: readonly Label[]): number | null {
  return kappa(a, b, (x, y) => Number(x !== y))
}

/** Cohen's kappa for scores, where a disagreement costs its distance on the scale, or the square of that. */
export function weightedKappa(a: Values, b: Values, weights: 'linear' | 'quadratic' = 'quadratic'): number | null {
  return kappa(a, b, (x, y) => Math.abs(x - y) ** (weights === 'linear' ? 1 : 2))
}

function kappa<Label>(a: readonly Label[], b: readonly Label[], cost: (x: Label, y: Label) => number): number | null {
  const observed = sum(zip(a, b), ([x, y]) => cost(x, y)) * a.length
  const [aGroups, bGroups] = [a, b].map((labels) => [...Map.groupBy(labels, (label) => label)])
  const expected = sum(aGroups, ([x, xs]) => sum(bGroups, ([y, ys]) => cost(x, y) * xs.length * ys.length))
  return expected === 0 ? null : 1 - observed / expected
}

/** How many standard errors a 95% interval reaches to each side. */
export function tQuantile(degrees: number): number {
  return jStat.studentt.inv(0.975, degrees)
}

/** From the tail itself, because 1 - cdf rounds to zero below 1e-16. */
export function twoSidedP(t: number, degrees: number): number {
  return Math.max(Number.MIN_VALUE, jStat.ibeta(degrees / (degrees + t ** 2), degrees / 2, 0.5))
}

function varies(values: Values): boolean {
  return values.length > 1 && Math.sqrt(variance(values)!) > rounding * Math.abs(mean(values)!)
}

function midRanks(values: Values): number[] {
  const ranks = [...rank(values)]
  const ties = Map.groupBy(ranks, (lowest) => lowest)
  return ranks.map((lowest) => lowest + (ties.get(lowest)!.length - 1) / 2)
}

function zip<Item>(a: readonly Item[], b: readonly Item[]): [Item, Item][] {
  if (a.length !== b.length) throw new Error(`Paired values differ in number: ${a.length} and ${b.length}.`)
  return a.map((item, index) => [item, b[index]])
}
