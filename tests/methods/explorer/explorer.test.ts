import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { explore } from '../../../src-main/methods/explorer/explorer.ts'
import { inheritedWins } from '../../../src-main/methods/explorer/warm-start.ts'
import { largestDifference } from '../synthetic-user.ts'
import { denseExplore } from './dense-explorer.ts'
import cases from './fixtures/explorer-vectors.json' with { type: 'json' }

for (const [version, explorer] of Object.entries({ sparse: explore, dense: denseExplore })) {
  test.each(cases)(`the ${version} explorer gives the authors' figures: $name`, (expected) => {
    const { theta, entropyBits, gain } = explorer(expected.arms, expected.wins, expected.champion)
    expect(largestDifference(theta, expected.theta)).toBeLessThan(1e-4)
    expect(Math.abs(entropyBits - expected.entropyBits)).toBeLessThan(1e-5)
    expect(largestDifference(gain, expected.gain)).toBeLessThan(1e-5)
  })
}

test('the sparse explorer equals the dense one on any counts', async () => {
  const situations = fc.integer({ min: 2, max: 14 }).chain((arms) => {
    const arm = fc.nat(arms - 1)
    const count = fc.oneof(fc.constantFrom(0, 0.5, 1), fc.double({ min: 1e-3, max: 30, noNaN: true }))
    const win = fc.record({ winner: arm, loser: arm, count }).filter(({ winner, loser }) => winner !== loser)
    return fc.record({ arms: fc.constant(arms), wins: fc.array(win, { maxLength: 30 }), champion: arm })
  })
  await fc.assert(
    fc.property(situations, ({ arms, wins, champion }) => {
      const [sparse, dense] = [explore, denseExplore].map((explorer) => explorer(arms, wins, champion))
      expect(largestDifference(sparse.theta, dense.theta)).toBeLessThan(1e-9)
      expect(sparse.entropyBits).toBeCloseTo(dense.entropyBits, 9)
      expect(largestDifference(sparse.gain, dense.gain)).toBeLessThan(1e-9)
    }),
    { seed: 1, numRuns: 300 },
  )
})

const evidence = (x: number, y: number) => ({
  embedding: Float32Array.of(x, y),
  wins: [{ winner: 0, loser: 1, count: 2 }],
})
const countsAfter = (...earlier: ReturnType<typeof evidence>[]) =>
  inheritedWins(earlier, Float32Array.of(1, 0)).map(({ count }) => count)

test('a query at cosine 0.8 passes on half of its wins, and an opposite one as little as an unrelated one', () => {
  expect(countsAfter(evidence(0.8, 0.6))[0]).toBeCloseTo(1, 6)
  expect(countsAfter(evidence(0, 1))[0]).toBeCloseTo(2 * 0.00816257, 6)
  expect(countsAfter(evidence(-1, 0))).toEqual(countsAfter(evidence(0, 1)))
})

test("many like queries together pass on one query's worth", () => {
  const counts = countsAfter(...Array.from({ length: 4 }, () => evidence(1, 0)))
  expect(largestDifference(counts, [0.5, 0.5, 0.5, 0.5])).toBeLessThan(1e-9)
})
