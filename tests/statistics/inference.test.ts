import { expect, test } from 'vitest'
import { project2d } from '../../src-main/statistics/projection.ts'
import * as statistics from '../../src-main/statistics/inference.ts'
import cases from './fixtures/scipy-cases.json' with { type: 'json' }

/** Relative, so that a p-value of 1e-70 must be right too. */
const near = (values) => values.map((value) => expect.closeTo(value, 6 - Math.log10(Math.abs(value))))

test.each(cases.paired)('intervals and paired tests match SciPy at p = $p', ({ a, b, ...scipy }) => {
  const { mean, low, high } = statistics.estimate(a)
  expect([mean, low, high]).toEqual(near([scipy.mean, ...scipy.interval]))
  const { t, p, difference } = statistics.pairedTest(a, b)
  expect([t, p, difference.low, difference.high]).toEqual(near([scipy.t, scipy.p, ...scipy.difference]))
})

test.each(cases.strata)('equally weighted strata match Welch in SciPy at p = $p', ({ strata, ...scipy }) => {
  const { p, difference } = statistics.stratifiedTest(strata)
  expect([p, difference.low, difference.high]).toEqual(near([scipy.p, ...scipy.interval]))
})

test.each(cases.fits)('regression and rank correlation match SciPy at slope $slope', ({ x, y, ...scipy }) => {
  const { slope, intercept, r2, p } = statistics.linearFit(x, y)!
  expect([slope, intercept, r2, p]).toEqual(near([scipy.slope, scipy.intercept, scipy.r2, scipy.p]))
  expect(statistics.spearman(x, y)).toBeCloseTo(scipy.spearman, 12)
})

test.each(cases.shares)('Wilson intervals match SciPy for $k of $n', ({ k, n, interval }) => {
  expect(statistics.proportion(k, n)).toEqual({
    mean: k / n,
    low: expect.closeTo(interval[0], 12),
    high: expect.closeTo(interval[1], 12),
    n,
  })
})

test.each(cases.ratings)('kappas match scikit-learn at $plain', ({ a, b, plain, linear, quadratic }) => {
  expect([
    statistics.cohenKappa(a, b),
    statistics.weightedKappa(a, b, 'linear'),
    statistics.weightedKappa(a, b),
  ]).toEqual([plain, linear, quadratic].map((kappa) => expect.closeTo(kappa, 12)))
})

test('Holm steps down, never decreases, stops at 1 and leaves undefined tests out', () => {
  expect(statistics.holm([0.04, null, 0.01, 0.03, 0.005])).toEqual([0.06, null, 0.03, 0.06, 0.02])
  expect(statistics.holm([0.9, 0.6])).toEqual([1, 1])
})

test('what too little data cannot define is null', () => {
  expect(statistics.estimate([])).toEqual({ mean: null, low: null, high: null, n: 0 })
  expect(statistics.estimate([0.4])).toEqual({ mean: 0.4, low: null, high: null, n: 1 })
  expect(statistics.stratifiedEstimate([[1, 3], [6], []])).toEqual({ mean: 4, low: null, high: null, n: 3 })
  expect(statistics.pairedTest([1, 2], [1, 2]).p).toBeNull()
  expect(statistics.pairedTest([0.3, 0.4, 0.8], [0.2, 0.3, 0.7]).p).toBeNull()
  expect(statistics.proportion(0, 0).mean).toBeNull()
  expect(statistics.linearFit([1, 1], [2, 3])).toBeNull()
  expect(statistics.linearFit([1, 2, 3], [4, 4, 4])).toEqual({ slope: 0, intercept: 4, r2: null, p: null })
  expect(statistics.spearman([1, 2], [3, 3])).toBeNull()
  expect(statistics.cohenKappa(['a', 'a'], ['a', 'a'])).toBeNull()
})

test("the map is scikit-learn's PCA, up to each axis's sign", () => {
  const { vectors, projected } = cases.cloud
  const places = project2d(vectors).map(({ x, y }) => [x, y])
  const signs = places[0].map((value, axis) => Math.sign(value * projected[0][axis]))
  expect(places).toEqual(projected.map((place) => place.map((value, axis) => expect.closeTo(value * signs[axis], 3))))
  expect(project2d([[1, 2]])).toEqual([{ x: 0, y: 0 }])
})
