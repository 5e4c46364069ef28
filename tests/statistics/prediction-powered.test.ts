import { readFileSync } from 'node:fs'
import { mean, median, randomNormal, range } from 'd3'
import { expect, test } from 'vitest'
import type { Estimate } from '../../src-main/figures/types.ts'
import { randomFor, shuffled } from '../../src-main/foundation/random.ts'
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

test('nested weights give each level its equal share', () => {
  const weights = nestedWeights(
    ['a1', 'a1', 'a2', 'b1'],
    (item) => item[0],
    (item) => item[1],
  )
  expect(weights.map(([, weight]) => weight)).toEqual([1 / 8, 1 / 8, 1 / 4, 1 / 2])
})
