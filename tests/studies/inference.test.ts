import { expect, test } from 'vitest'
import {
  boundedEstimate,
  compareBetween,
  compareWithin,
  shareEstimate,
  signFlipP,
} from '../../src-main/studies/results/inference.ts'

const near = (value: number) => expect.closeTo(value, 4)

test('a unanimous blind test has an exact p, and an interval with a width', () => {
  expect(signFlipP(Array(12).fill(0.5))).toBe(2 / 2 ** 12)
  expect(signFlipP([0, 0])).toBe(1)
  expect(signFlipP([])).toBeNull()
  // Wilson's lower limit for n of n is n / (n + 1.96²).
  expect(shareEstimate([1, 1])).toEqual({ mean: 1, low: near(2 / 5.84146), high: 1, n: 2 })
  expect(shareEstimate(Array(10).fill(0.5))).toMatchObject({ low: near(0.2366), high: near(0.7634) })
  expect(shareEstimate([1, 1, 1, 1, 1, 1, 1, 1, 0, 0])).toMatchObject({ low: near(0.4902), high: near(0.9433) })
})

test('the sign-flip test agrees with trying every sign', () => {
  const differences = [1 / 2, 1 / 6, -1 / 4, 0, 1 / 2, 3 / 8, -1 / 10, 1 / 6, 1 / 4]
  const sums = differences.reduce((totals, d) => totals.flatMap((total) => [total + d, total - d]), [0])
  const asFar = sums.filter((total) => Math.abs(total) > sums[0] - 1e-9)
  expect(signFlipP(differences)).toBe(asFar.length / sums.length)
})

test('values that do not vary get no interval, and a comparison of them keeps its p', () => {
  const none = { low: null, high: null }
  expect(boundedEstimate([4, 4, 4], 1, 5)).toMatchObject({ mean: 4, ...none })
  expect(compareWithin([1, 1, 1], [0, 0, 0])).toMatchObject({ difference: { mean: 1, ...none }, p: 2 / 8 })
  // Six people divide into two threes in 20 ways.
  expect(compareBetween([1, 1, 1], [0, 0, 0])).toMatchObject({ difference: { mean: 1, ...none }, p: near(2 / 20) })
  expect(compareBetween([1, 1], [1, 1]).p).toBe(1)
  expect(compareWithin([1, 0], [0, 0]).difference).toMatchObject({ low: -1, high: 1 })
})
