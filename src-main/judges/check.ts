// How well a judge does on pairs. The "judges" command and the checks before a run all measure with this.
import { sum } from 'd3'
import { mean, proportion } from '../statistics/inference.ts'
import type { Estimate, Exhibit } from '../figures/types.ts'
import { formatNumber } from '../figures/format.ts'
import type { Gateway } from '../models/types.ts'
import { modelJudge, type ModelJudgeSettings } from './model.ts'

/** A judge's view of two texts. Every figure is for the text at index 0. */
export interface JudgedPair {
  /** 1 if it won, 0 if it lost, and a half for a tie or an NA. Null where the judge failed. */
  verdict: number | null
  /** The chance that it is better. Only probabilities give one. */
  chance?: number
  /** That chance, or 1 or 0, when it was shown first and when it was shown second. Replies scored alone have no order. */
  orders?: readonly [number, number]
  lengths: readonly [number, number]
}

const verdicts = { first: 1, second: 0, tie: 0.5, none: null }
const calibrationBins = 5

export async function judgeDuelPair(
  gateway: Gateway,
  settings: Omit<ModelJudgeSettings, 'bothOrders'>,
  [first, second]: readonly [string, string],
): Promise<JudgedPair> {
  const preference = await modelJudge(gateway, { ...settings, bothOrders: true }).compare({ round: 0, first, second })
  return {
    verdict: verdicts[preference.choice],
    ...(preference.choice !== 'none' && { chance: preference.chance, orders: preference.orders }),
    lengths: [first.length, second.length],
  }
}

/** With a Wilson interval, whose unit is the pair. */
export function shareOf(values: readonly number[]): Estimate {
  return proportion(sum(values), values.length)
}

/** How often the judge picks the text that `lead` favours (positive for index 0), over the pairs where it favours one. */
export function agreementWith<Pair extends JudgedPair>(pairs: readonly Pair[], lead: (pair: Pair) => number): Estimate {
  return shareOf(
    pairs.flatMap((pair) => {
      const ahead = lead(pair)
      return pair.verdict === null || ahead === 0 ? [] : ahead > 0 ? pair.verdict : 1 - pair.verdict
    }),
  )
}

export function biasesOf(pairs: readonly JudgedPair[]): Record<'first' | 'swap' | 'longer', Estimate> {
  const picks = pairs.flatMap(({ orders }) =>
    orders ? [orders.map((chance) => (Math.sign(chance - 0.5) + 1) / 2)] : [],
  )
  return {
    first: shareOf(picks.map(([shownFirst, shownSecond]) => (shownFirst + 1 - shownSecond) / 2)),
    swap: shareOf(picks.map(([shownFirst, shownSecond]) => Number(shownFirst === shownSecond))),
    longer: agreementWith(pairs, ({ lengths }) => lengths[0] - lengths[1]),
  }
}

/**
 * `confidence` is the mean chance that the judge gives its own pick. `calibrationError` is the mean gap between that and
 * how often it is right, over equal bins of confidence. Both are null for a judge that gives no chances.
 */
export function calibrationOf(
  pairs: readonly (JudgedPair & { better: number })[],
): Record<'confidence' | 'calibrationError', number | null> {
  const picks = pairs.flatMap(({ chance, verdict, better }) =>
    chance === undefined || verdict === null
      ? []
      : { confidence: verdict * chance + (1 - verdict) * (1 - chance), right: better === 0 ? verdict : 1 - verdict },
  )
  const binOf = (confidence: number): number =>
    Math.max(0, Math.min(calibrationBins - 1, Math.floor((confidence - 0.5) * 2 * calibrationBins)))
  const bins = Map.groupBy(picks, ({ confidence }) => binOf(confidence)).values()
  const gaps = sum(bins, (bin) => Math.abs(sum(bin, ({ confidence, right }) => confidence - right)))
  return {
    confidence: mean(picks.map(({ confidence }) => confidence)),
    calibrationError: picks.length === 0 ? null : gaps / picks.length,
  }
}

/** The two texts of a duel, each with how it fared in either place. */
export function duelSides(
  { verdict, chance, orders }: JudgedPair,
  texts: readonly string[],
  labels: readonly string[],
): Exhibit['judged'] {
  return texts.map((text, side) => {
    if (verdict === null || !orders) return { label: labels[side], text, verdict: 'No verdict.' }
    const own = (share: number): number => (side === 0 ? share : 1 - share)
    const [first, second] = (side === 0 ? orders : orders.toReversed()).map((share) =>
      chance === undefined ? (own(share) === 1 ? 'chosen' : 'not chosen') : formatNumber(own(share), 'percent'),
    )
    const pooled = chance === undefined ? '' : `Better with a chance of ${formatNumber(own(chance), 'percent')}. `
    return { label: labels[side], text, verdict: `${pooled}Shown first: ${first}. Shown second: ${second}.` }
  })
}
