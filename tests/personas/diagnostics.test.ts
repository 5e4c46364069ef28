import { range } from 'd3'
import { expect, test } from 'vitest'
import { randomFor } from '../../src-main/foundation/random.ts'
import { poolDiagnostics, silhouette } from '../../src-main/personas/diagnostics.ts'
import cases from '../statistics/fixtures/scipy-cases.json' with { type: 'json' }

const at = (degrees) => [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)]

test('a persona covers its near duplicates, but a covered one covers nothing', () => {
  // 15 degrees is a cosine of 0.9659, and 30 of 0.8660.
  expect(poolDiagnostics([at(0), at(15), at(30)])).toEqual({
    personas: 3,
    meanCosine: expect.closeTo((2 * 0.965926 + 0.866025) / 3, 5),
    cosineP10: expect.closeTo(0.8 * 0.866025 + 0.2 * 0.965926, 5),
    cosineP90: expect.closeTo(0.965926, 5),
    nearDuplicates: 2 / 3,
    effectiveArms: 2 / 3,
    silhouette: null,
  })
})

test("the silhouette is scikit-learn's", () => {
  const { vectors, clusters, silhouette: expected } = cases.cloud
  const squared = vectors.map((a) => vectors.map((b) => Math.hypot(...a.map((value, i) => value - b[i])) ** 2))
  expect(silhouette(squared, clusters)).toBeCloseTo(expected, 10)
})

test('k-means finds twenty tight clusters, and none in noise', () => {
  const random = randomFor('clusters')
  const pool = (noise) =>
    range(100).map((persona) => range(20).map((axis) => Number(axis === persona % 20) + noise * (random() - 0.5)))
  expect(poolDiagnostics(pool(0.02)).silhouette).toBeGreaterThan(0.95)
  expect(poolDiagnostics(pool(100)).silhouette).toBeLessThan(0.2)
})

test('an empty pool, and one of copies, leave undefined what they cannot define', () => {
  expect(poolDiagnostics([])).toMatchObject({ personas: 0, meanCosine: null, cosineP10: null, effectiveArms: null })
  expect(poolDiagnostics(Array(25).fill([1, 2]))).toMatchObject({
    nearDuplicates: 1,
    effectiveArms: 1 / 25,
    silhouette: null,
  })
})

test('a large pool is measured on 1,000 personas drawn from all of it', () => {
  // Two halves at right angles: half of all pairs have a cosine of 1, and the rest of 0.
  expect(poolDiagnostics(range(10_000).map((persona) => at(persona < 5000 ? 0 : 90)))).toMatchObject({
    personas: 10_000,
    meanCosine: expect.closeTo(0.5, 2),
    effectiveArms: 2 / 1000,
  })
})
