import { mean, randomNormal, range, variance } from 'd3'
import { inverse, Matrix } from 'ml-matrix'
import { expect, test } from 'vitest'
import { features } from '../../../src-main/methods/scout/features.ts'
import { absorb, expectedImprovement } from '../../../src-main/methods/scout/gaussian.ts'
import { forecast, priorReputation, remember, shortlist } from '../../../src-main/methods/scout/reputation.ts'
import { close, learn, open, plausibility, priorTastes } from '../../../src-main/methods/scout/tastes.ts'
import { ample } from '../../../src-main/methods/scout/tunings.ts'
import { randomFor } from '../../../src-main/foundation/random.ts'
import { unit } from '../../../src-main/foundation/vectors.ts'

const { variances, optimism } = ample

const normalFor = (purpose: string) => randomNormal.source(randomFor(purpose))()

const belief = () => ({
  mean: [0.3, 0],
  covariance: [
    [1, 0.6],
    [0.6, 4.36],
  ],
})

function draws() {
  const normal = normalFor('draws')
  return range(100_000).map(() => {
    const common = normal()
    return [0.3 + common, 0.6 * common + 2 * normal()]
  })
}

test.each([0, 0.15])('a verdict with slip %d leaves the moments that rejection sampling finds', (slip) => {
  const coin = randomFor('slips')
  const kept = draws().filter(([first, second]) => second > first !== coin() < slip)
  const after = belief()
  expect(absorb(after, { winner: 1, loser: 0, tie: false }, slip)).toBeCloseTo(kept.length / 100_000, 2)
  for (const i of [0, 1]) {
    expect(after.mean[i]).toBeCloseTo(
      mean(kept, (draw) => draw[i])!,
      1,
    )
    expect(after.covariance[i][i] / variance(kept, (draw) => draw[i])!).toBeCloseTo(1, 1)
  }
})

test('expected improvement is the sampled mean gain', () => {
  const sampled = mean(draws(), ([first, second]) => Math.max(0, second - first))!
  expect(Math.abs(expectedImprovement(belief(), 1, 0) - sampled)).toBeLessThan(0.01)
})

test.each([0, 0.15])('the slip of a judge who reverses %d of verdicts is learned from them', (flip) => {
  const [normal, coin] = [normalFor('features'), randomFor('flips')]
  const length = features.indexOf('length')
  const independent = range(20).map((i) => range(20).map((j) => Number(i === j)))
  let tastes = priorTastes(0.1)
  for (let query = 0; query < 20; query++) {
    const rows = range(20).map(() => features.map(() => normal()))
    const comparisons = range(10).map((i) => {
      const [winner, loser] = rows[i][length] > rows[i + 10][length] !== coin() < flip ? [i, i + 10] : [i + 10, i]
      return { winner, loser, tie: false }
    })
    tastes = tastes.map((taste) => close(learn(open(taste, rows, independent), comparisons)))
  }
  const slip = plausibility(tastes).reduce((total, chance, i) => total + chance * tastes[i].slip, 0)
  expect(Math.abs(slip - flip)).toBeLessThan(0.03)
})

test('reputation carried from query to query equals one dense regression on all ratings', () => {
  const normal = normalFor('personas')
  const prior = priorReputation(
    range(9).map(() => unit(range(5).map(() => 1 + normal()))),
    variances,
  )
  const queries = [
    [0, 3, 4],
    [3, 8],
    [1, 0, 3, 7],
  ].map((arms) => arms.map((arm) => ({ arm, worth: normal(), noise: 0.1 })))
  const ratings = queries.flatMap((own, query) => own.map((rating) => ({ ...rating, query })))
  const kernel = (a: { arm: number; query: number }, b: { arm: number; query: number }) => {
    const [likeness, same] = [prior.kernel.row(a.arm)[b.arm], Number(a.arm === b.arm)]
    const passing = variances.passing.shared * likeness + variances.passing.own * same + variances.queryLevel
    return variances.lasting.shared * likeness + variances.lasting.own * same + (a.query === b.query ? passing : 0)
  }
  const gram = new Matrix(ratings.map((a) => ratings.map((b) => kernel(a, b) + (a === b ? a.noise : 0))))
  const cross = new Matrix(range(9).map((arm) => ratings.map((b) => kernel({ arm, query: 2 }, b))))
  const expected = cross.mmul(inverse(gram)).mmul(Matrix.columnVector(ratings.map(({ worth }) => worth)))

  const actual = forecast(remember(remember(prior, queries[0]), queries[1]), queries[2])
  expected.to1DArray().forEach((value, arm) => expect(actual[arm]).toBeCloseTo(value, 9))
})

test('a first shortlist covers the clusters of a pool before it takes two from one', () => {
  const personas = range(12).map((arm) => unit(range(5).map((axis) => 3 + Number(axis === Math.floor(arm / 3)))))
  const clusters = shortlist(priorReputation(personas, variances), [], 4, optimism).map((arm) => Math.floor(arm / 3))
  expect(clusters.toSorted()).toEqual([0, 1, 2, 3])
})
