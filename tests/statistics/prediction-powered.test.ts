import { readFileSync } from 'node:fs'
import { mean, median, randomNormal, range } from 'd3'
import { expect, test } from 'vitest'
import type { Estimate } from '../../src-main/figures/types.ts'
import { randomFor, shuffled } from '../../src-main/foundation/random.ts'
import { drawOrder } from '../../src-main/reports/random-sample.ts'
import { estimate, pairedTest, stratifiedEstimate } from '../../src-main/statistics/inference.ts'
import {
  correctedDifference,
  correctedMean,
  nestedWeights,
  type JudgedItem,
} from '../../src-main/statistics/prediction-powered.ts'

interface Case extends Record<'corrected' | 'peopleAlone' | 'width', number> {
  name: string
  people: number[]
  judge: number[]
  weights: number[] | null
}

const cases: Case[] = JSON.parse(readFileSync(new URL('fixtures/ppi-cases.json', import.meta.url), 'utf8')).cases
const anyScale = { least: -99, most: 99 }
const wins = { least: 0, most: 1, isBinary: true }
const widthOf = ({ low, high }: Estimate) => high! - low!
const near = ({ mean, low, high, n }: Estimate) => ({
  n,
  ...Object.fromEntries(Object.entries({ mean, low, high }).map(([key, value]) => [key, expect.closeTo(value!, 9)])),
})

function itemsOf({ people, judge, weights }: Pick<Case, 'people' | 'judge'> & Partial<Case>, units = judge.length) {
  return judge.map((score, at): JudgedItem => ({
    unit: `u${at % units}`,
    weight: weights?.[at] ?? 1,
    judge: score,
    people: people[at] ?? null,
  }))
}

test.each(cases)("the estimates are ppi-python's, however items fall into units: $name", (stored) => {
  for (const units of [stored.judge.length, 4]) {
    const { corrected, people } = correctedMean(itemsOf(stored, units), anyScale)!
    expect(corrected.mean).toBeCloseTo(stored.corrected, 12)
    expect(people.mean).toBeCloseTo(stored.peopleAlone, 12)
  }
})

test.each(cases.filter(({ people }) => people.length >= 200))(
  "with many independent ratings the interval is ppi-python's, to 2%: $name",
  (stored) => {
    const ratio = widthOf(correctedMean(itemsOf(stored), anyScale)!.corrected) / stored.width
    expect(Math.abs(ratio - 1)).toBeLessThan(0.02)
  },
)

test('with every item rated, the figures are the t intervals over units', () => {
  const [first, second] = [
    [2, 4, 3, 5, 1, 4, 4, 4],
    [1, 4, 1, 2, 2, 2, 3, 1],
  ]
  const [own, other] = [first, second].map((people) => itemsOf({ people, judge: people.toReversed() }, 4))
  const byUnit = (scores: number[]) => range(4).map((unit) => (scores[unit] + scores[unit + 4]) / 2)
  expect(correctedMean(own, anyScale)).toMatchObject({ corrected: near(estimate(byUnit(first))), moreToHalve: null })
  const { difference, p } = pairedTest(byUnit(first), byUnit(second))
  expect(correctedDifference(own, other, anyScale)).toMatchObject({
    corrected: near(difference),
    p: expect.closeTo(p!, 9),
  })
})

test('a gap between strata does not widen the interval', () => {
  const widthAt = (gap: number) => {
    const people = range(40).map((at) => Math.sin(at) + gap * (at % 2))
    const items = itemsOf({ people, judge: people }).map((item, at) => ({ ...item, stratum: `s${at % 2}` }))
    const strata = [0, 1].map((stratum) => people.filter((_, at) => at % 2 === stratum))
    return widthOf(correctedMean(items, anyScale)!.corrected) / widthOf(stratifiedEstimate(strata))
  }
  expect([0, 10].map(widthAt)).toEqual([expect.closeTo(1, 2), expect.closeTo(1, 2)])
})

test('too few ratings give no figure or no interval, and none leaves the scale', () => {
  const scale = { least: 1, most: 5 }
  const judge = [1, 2, 5, 5, 5, 5]
  expect(correctedMean(itemsOf({ people: [], judge }), scale)).toBeNull()
  expect(correctedMean(itemsOf({ people: [4, 5], judge }, 1), scale)).toMatchObject({
    corrected: { low: null, high: null },
    p: null,
    moreToHalve: null,
  })
  expect(correctedMean(itemsOf({ people: [1, 5], judge: [1, 4, ...Array(8).fill(5)] }), scale)!.corrected).toEqual({
    mean: 5,
    low: 1,
    high: 5,
    n: 10,
  })
  const sameForAll = correctedMean(itemsOf({ people: [2, 3, 4], judge: [4, 4, 4, 4, 4] }), scale)!
  expect(sameForAll).toMatchObject({ corrected: { mean: 3 }, lambdas: [0] })
})

test('ten wins of ten are not certain', () => {
  const { corrected } = correctedMean(itemsOf({ people: Array(10).fill(1), judge: Array(50).fill(1) }), wins)!
  // Wilson's interval starts at 0.72.
  expect(corrected).toMatchObject({ mean: 1, low: expect.closeTo(0.77, 2), high: 1 })
})

test('win rates: the interval covers, and the advised ratings about halve it', () => {
  const random = randomFor('win rates')
  const normal = randomNormal.source(random)()
  const trials = range(400).map(() => {
    const pairs = range(40).flatMap((user) => {
      const taste = 0.4 * normal()
      return range(10).map(() => {
        const lead = taste + normal()
        return { unit: `u${user}`, weight: 1, judge: Number(lead + 0.5 + 0.6 * normal() > 0), people: Number(lead > 0) }
      })
    })
    const order = shuffled(pairs, random)
    const rating = (count: number) =>
      correctedMean(
        order.map((pair, at) => ({ ...pair, people: at < count ? pair.people : null })),
        wins,
      )!
    const { corrected, moreToHalve } = rating(20)
    const shrunk = moreToHalve ? widthOf(rating(20 + moreToHalve).corrected) / widthOf(corrected) : undefined
    return { covers: corrected.low! <= 0.5 && 0.5 <= corrected.high!, shrunk }
  })
  expect(mean(trials, ({ covers }) => Number(covers))).toBeGreaterThan(0.93)
  expect(trials.filter(({ shrunk }) => shrunk).length).toBeGreaterThan(300)
  expect(median(trials, ({ shrunk }) => shrunk)).toBeCloseTo(0.5, 1)
})

test('a data set with few pairs gets its share of the sample and of the mean', () => {
  const random = randomFor('uneven data sets')
  // Half of the mean rests on a tenth of the pairs, as with LaMP beside PrefEval.
  const sets = [
    { stratum: 'many', queries: 9, rate: 0.8 },
    { stratum: 'few', queries: 1, rate: 0.3 },
  ]
  const trials = range(300).map((trial) => {
    const items = sets.flatMap(({ stratum, queries, rate }) =>
      range(15 * queries).map((at): JudgedItem => {
        const people = Number(random() < rate)
        const judge = random() < 0.2 ? 1 - people : people
        return { unit: `${stratum} ${at % 15}`, stratum, weight: 1 / queries, judge, people }
      }),
    )
    const order = drawOrder({ items, groupOf: () => `${trial}`, stratumOf: (item) => item.stratum!, keyOf: String })
    const rated = order.map((item, at) => (at < 20 ? item : { ...item, people: null }))
    return correctedMean(rated, wins)!
  })
  for (const key of ['corrected', 'people'] as const) {
    expect(Math.abs(mean(trials, (trial) => trial[key].mean)! - 0.55)).toBeLessThan(0.015)
    expect(mean(trials, ({ [key]: { low, high } }) => Number(low! <= 0.55 && 0.55 <= high!))).toBeGreaterThan(0.93)
  }
})

test('a stratum without a rating leaves no interval, and a small one takes its degrees of freedom', () => {
  const inStrata = (people: number[], first: number) =>
    itemsOf({ people, judge: range(23) }).map((item, at) =>
      at < first ? { ...item, stratum: 'a', weight: 1 / first } : { ...item, stratum: 'b', weight: 1 / (23 - first) },
    )
  expect(correctedMean(inStrata([1, 2, 3], 20), anyScale)).toMatchObject({ corrected: { low: null }, p: null })
  const [many, few] = [Array(20).fill(2), [1, 3, 5]]
  const { corrected } = correctedMean(inStrata([...many, ...few], 20), anyScale)!
  const ratio = widthOf(corrected) / widthOf(stratifiedEstimate([many, few]))
  expect(corrected.mean).toBeCloseTo(2.5, 12)
  expect(ratio).toBeGreaterThan(1)
  expect(ratio).toBeLessThan(1.2)
})

test('nested weights give each level its equal share', () => {
  const weights = nestedWeights(
    ['a1', 'a1', 'a2', 'b1'],
    (item) => item[0],
    (item) => item[1],
  )
  expect(weights.map(([, weight]) => weight)).toEqual([1 / 8, 1 / 8, 1 / 4, 1 / 2])
})
