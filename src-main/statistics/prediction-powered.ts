// Prediction-powered inference with a tuned weight (PPI++; Angelopoulos, Duchi and Zrnic, 2023): what people would give on
// average, from a judge's score of every item and people's scores of a random sample.
import { bisector, range, sum, variance } from 'd3'
import type { Estimate } from '../figures/types.ts'
import { tQuantile, twoSidedP } from './inference.ts'

export interface JudgedItem {
  /** A profile or user. Its items are not independent of each other. */
  unit: string
  /** Units vary only within a stratum, such as a data set. The sample is random within each. */
  stratum?: string
  /** Its share of the mean, on any scale. */
  weight: number
  judge: number
  /** Null unless it is in the random sample. */
  people: number | null
}

export interface Scale {
  least: number
  most: number
  /** Wins and losses, of which a small sample often shows only one. */
  isBinary?: boolean
}

export interface Correction {
  /** From the ratings alone. Its n counts the units that have one. */
  people: Estimate
  corrected: Estimate
  /** Whether the corrected figure differs from zero. */
  p: number | null
  /** The weight that the judge gets, from 0 to 1, in each of the one or two means. */
  lambdas: number[]
  ratings: number
  /** For each of the means. Null without an interval, or where even rating every item would not halve it. */
  moreToHalve: number | null
}

type Rated = JudgedItem & { people: number }

/** One of the means, in a form from which a unit can be left out quickly. */
interface Sample {
  rated: Rated[]
  unrated: Totals
  unratedByUnit: Map<string, Totals>
  /** The variance of the judge's weighted scores. */
  spread: number
}

type Totals = Record<'count' | 'weight' | 'score', number>

/** A variance this small is rounding. */
const tiny = 1e-20

const isRated = (item: JudgedItem): item is Rated => item.people !== null
const signOf = (side: number): number => (side === 0 ? 1 : -1)

/** Null without a rating. */
export function correctedMean(items: JudgedItem[], scale: Scale): Correction | null {
  return correction([items], scale, [scale.least, scale.most])
}

/** The first mean minus the second, paired on their units. Null unless both have a rating. */
export function correctedDifference(own: JudgedItem[], other: JudgedItem[], scale: Scale): Correction | null {
  return correction([own, other], scale, [scale.least - scale.most, scale.most - scale.least])
}

function correction(sides: JudgedItem[][], scale: Scale, [least, most]: [number, number]): Correction | null {
  if (!sides.every((items) => items.some(isRated))) return null
  const samples = sides.map(sampleOf)
  const strata = [...Map.groupBy(sides.flat(), ({ stratum }) => stratum).values()].map((items) => [
    ...new Set(items.map(({ unit }) => unit)),
  ])
  const ratedUnits = samples.map(({ rated }) => new Set(rated.map(({ unit }) => unit)))
  const allRatedUnits = ratedUnits.reduce((all, units) => all.union(units)).size
  const reachesAll = ({ rated }: Sample): boolean => new Set(rated.map(({ stratum }) => stratum)).size === strata.length
  const hasInterval =
    ratedUnits.every(({ size }) => size > 1) && strata.every(({ length }) => length > 1) && samples.every(reachesAll)
  // Each mean has one degree of freedom fewer than its rated units, and paired means share those of the units in common.
  const ratedDegrees = Math.min(
    allRatedUnits - 1,
    sum(ratedUnits, ({ size }) => size - 1),
  )
  const cut = (value: number): number => Math.min(most, Math.max(least, value))

  function infer(usesJudge: boolean, n: number): { estimate: Estimate; p: number | null } {
    const meanWithout = (unit?: string): number =>
      sum(samples, (sample, side) => signOf(side) * fit(sample, usesJudge, unit).mean)
    const mean = meanWithout()
    if (!hasInterval) return { estimate: { mean: cut(mean), low: null, high: null, n }, p: null }
    const shares = jackknife(strata, meanWithout)
    const total = sum(shares) + sum(samples, ({ rated }) => allowance(effectiveCount(rated), scale))
    // Welch and Satterthwaite's are the fewer where a small stratum gives most of the variance.
    const ofStrata = sum(shares) ** 2 / sum(shares, (share, at) => share ** 2 / (strata[at].length - 1))
    const degrees = sum(shares) > tiny ? Math.min(ratedDegrees, ofStrata) : ratedDegrees
    const margin = tQuantile(degrees) * Math.sqrt(total)
    // Around the cut mean, so that an estimate past the end of the scale keeps an interval.
    const [low, high] = [cut(cut(mean) - margin), cut(cut(mean) + margin)]
    const p = total > tiny ? twoSidedP(mean / Math.sqrt(total), degrees) : null
    return { estimate: { mean: cut(mean), low, high, n }, p }
  }

  const units = sum(strata, ({ length }) => length)
  const { estimate, p } = infer(true, units)
  return {
    people: infer(false, allRatedUnits).estimate,
    corrected: estimate,
    p,
    lambdas: samples.map((sample) => fit(sample, true).lambda),
    ratings: sum(samples, ({ rated }) => rated.length),
    moreToHalve: p === null ? null : moreToHalve(samples, strata, scale, ratedDegrees),
  }
}

function totalsOf(items: JudgedItem[]): Totals {
  return {
    count: items.length,
    weight: sum(items, ({ weight }) => weight),
    score: sum(items, ({ weight, judge }) => weight * judge),
  }
}

/**
 * Strata may be sampled at different rates, so the ratings of each are weighted to stand for its share of the mean. The
 * unrated part is then what that leaves of every item's weight. With one stratum, those are simply the unrated items.
 */
function sampleOf(items: JudgedItem[]): Sample {
  const weightOf = (some: JudgedItem[]): number => sum(some, ({ weight }) => weight)
  const times = <Item extends JudgedItem>(some: Item[], factor: number): Item[] =>
    some.map((item) => ({ ...item, weight: item.weight * factor }))
  const strata = [...Map.groupBy(items, ({ stratum }) => stratum).values()].map((own) => ({
    weight: weightOf(own),
    rated: own.filter(isRated),
    rest: own.filter((item) => !isRated(item)),
    /** Brings its items' mean weight to that of all items. */
    evening: weightOf(items) / items.length / (weightOf(own) / own.length),
  }))
  const sampled = strata.filter(({ rated }) => rated.length > 0)
  const share = sum(sampled, (own) => own.evening * weightOf(own.rated)) / sum(sampled, ({ weight }) => weight)
  const rated = sampled.flatMap((own) => times(own.rated, (share * own.weight) / weightOf(own.rated)))
  const rest = strata.flatMap((own) => times(own.rest, own.evening))

  const unrated = minus(totalsOf(items), totalsOf(rated))
  const ratedByUnit = Map.groupBy(rated, ({ unit }) => unit)
  const byUnit = [...Map.groupBy(items, ({ unit }) => unit)].map(
    ([unit, own]) => [unit, minus(totalsOf(own), totalsOf(ratedByUnit.get(unit) ?? []))] as const,
  )
  const centre = meanOf(rated, ({ people, judge }) => people - judge) + unrated.score / unrated.weight
  const deviations = [rated, rest].flatMap((some) => weighted(some, ({ judge }) => judge - centre))
  const spread = rest.length === 0 ? 0 : variance(deviations)!
  return { rated, unrated, unratedByUnit: new Map(byUnit), spread }
}

function minus(all: Totals, part: Totals = totalsOf([])): Totals {
  return { count: all.count - part.count, weight: all.weight - part.weight, score: all.score - part.score }
}

function without(sample: Sample, unit?: string): Pick<Sample, 'rated' | 'unrated'> {
  if (unit === undefined) return sample
  return {
    rated: sample.rated.filter((item) => item.unit !== unit),
    unrated: minus(sample.unrated, sample.unratedByUnit.get(unit)),
  }
}

function judgeMeanWithout(sample: Sample, unit: string): number {
  const { rated, unrated } = without(sample, unit)
  const { weight, score } = totalsOf(rated)
  return (score + unrated.score) / (weight + unrated.weight)
}

/** The people's mean, plus lambda times how far the judge's scores of the other items lie from those of the sample. */
function fit(sample: Sample, usesJudge: boolean, withoutUnit?: string): { mean: number; lambda: number } {
  const { rated, unrated } = without(sample, withoutUnit)
  const people = meanOf(rated, (item) => item.people)
  if (!usesJudge || unrated.count === 0 || !(sample.spread > tiny)) return { mean: people, lambda: 0 }

  const shift = unrated.score / unrated.weight - meanOf(rated, ({ judge }) => judge)
  const [ys, fs] = (['people', 'judge'] as const).map((key) => weighted(rated, (item) => item[key] - people - shift))
  const n = rated.length
  const covariance = sum(ys, (y, at) => y * fs[at]) / n - (sum(ys) / n) * (sum(fs) / n)
  const lambda = Math.min(1, Math.max(0, covariance / ((1 + n / unrated.count) * sample.spread)))
  return { mean: people + lambda * shift, lambda }
}

/** Each stratum's part of the variance of a statistic, from how it moves when each unit in turn is left out. */
function jackknife(strata: string[][], statistic: (without: string) => number): number[] {
  const units = sum(strata, ({ length }) => length)
  return strata.map((stratum) => stratum.length * variance(stratum.map(statistic))! * ((units - 1) / units) ** 2)
}

/** Kish's: the number of equally weighted ratings that these are worth. */
function effectiveCount(rated: Rated[]): number {
  return sum(rated, ({ weight }) => weight) ** 2 / sum(rated, ({ weight }) => weight ** 2)
}

/** The variance of one more rating that goes the other way, without which ten wins of ten would look certain. */
function allowance(ratings: number, { isBinary }: Scale): number {
  return isBinary ? 1 / ratings ** 2 : 0
}

/**
 * More ratings shrink only the variance that comes from sampling items. The rest comes from the choice of units, which a
 * few ratings cannot show. So people are taken to differ between units in the same proportion as the judge does.
 */
function moreToHalve(samples: Sample[], strata: string[][], scale: Scale, degrees: number): number | null {
  const parts = samples.map((sample) => {
    const { rated, unrated, spread } = sample
    const [n, all] = [rated.length, rated.length + unrated.count]
    // Lambda weighs the mean of the unrated items. The mean of all items gets this slope.
    const slope = unrated.count === 0 ? 0 : (fit(sample, true).lambda * all) / unrated.count
    const noise = variance(rated, ({ people, judge }) => people - slope * judge)!
    const stretch = spread > tiny ? Math.sqrt(variance(rated, ({ people }) => people)! / spread) : 0
    return { n, all, noise, stretch }
  })
  const ofUnits = jackknife(strata, (unit) =>
    sum(samples, (sample, side) => signOf(side) * parts[side].stretch * judgeMeanWithout(sample, unit)),
  )
  const ofSampling = (more: number): number =>
    sum(parts, ({ n, all, noise }) => {
      const ratings = Math.min(all, n + more)
      return noise * (1 / ratings - 1 / all) + allowance(ratings, scale)
    })
  const units = sum(strata, ({ length }) => length)
  const margin = (more: number): number => {
    const unratedUnits = Math.max(0, units - 1 - degrees)
    const reached = unratedUnits * (1 - (1 - 1 / units) ** (more * samples.length))
    return tQuantile(degrees + reached) * Math.sqrt(sum(ofUnits) + ofSampling(more))
  }
  const choices = range(1, Math.max(...parts.map(({ n, all }) => all - n)) + 1)
  return choices[bisector((more: number) => -margin(more)).left(choices, -margin(0) / 2)] ?? null
}

function meanOf<Item extends JudgedItem>(items: Item[], value: (item: Item) => number): number {
  return sum(items, (item) => item.weight * value(item)) / sum(items, ({ weight }) => weight)
}

/** Each value times its weight, with the weights scaled to a mean of 1. */
function weighted<Item extends JudgedItem>(items: Item[], value: (item: Item) => number): number[] {
  const scale = items.length / sum(items, ({ weight }) => weight)
  return items.map((item) => item.weight * scale * value(item))
}

/** Each item's weight in a mean of means, such as of profiles, of their sessions, and of those sessions' items. */
export function nestedWeights<Item>(items: Item[], ...levels: ((item: Item) => unknown)[]): [Item, number][] {
  if (levels.length === 0) return items.map((item) => [item, 1 / items.length])
  const groups = [...Map.groupBy(items, levels[0]).values()]
  return groups.flatMap((group) =>
    nestedWeights(group, ...levels.slice(1)).map(([item, weight]): [Item, number] => [item, weight / groups.length]),
  )
}
