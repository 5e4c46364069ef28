import { sum } from 'd3'
import { dot } from '../../foundation/vectors.ts'

/** What the responses' wording says of their utilities before any duel. */
export interface Wording {
  /** The expected likeness to the ideal answer, relative to the average response's. */
  consensus: number[]
  covariance: number[][]
}

const settings = { nearness: 1.05, sharpness: 0.5, floor: 0.007 }

/**
 * Takes the unseen ideal answer to lie near one of the responses, with the given log odds. The mean likeness to it is
 * the minimum-Bayes-risk score. Its covariance says which responses rise and fall together, so that one duel informs on all.
 */
export function wordingOf(similarity: number[][], odds: number[], ownWording: number): Wording {
  const count = similarity.length
  const typical = (sum(similarity.flat()) - count) / (count * (count - 1) || 1) + 0.02
  // No response is the ideal itself: it is only somewhat nearer to it than to its own nearest neighbour.
  const likeness = similarity.map((row, i) => {
    const nearest = Math.max(...row.with(i, 0))
    return row.with(i, settings.nearness * nearest).map((value) => value / typical)
  })
  const likeliest = Math.max(...odds)
  const weights = odds.map((value) => Math.exp(value - likeliest))
  const total = sum(weights)
  const expected = likeness.map((row) => dot(row, weights) / total)
  const deviations = likeness.map((row, i) => row.map((value, j) => (value - expected[i]) * Math.sqrt(weights[j])))
  // The ideal also has wording that few responses share. A response far from all others has less to gain from it.
  const reach = expected.map((value) => Math.sqrt(value + 0.05))
  const average = sum(expected) / count
  return {
    consensus: expected.map((value) => value - average),
    covariance: similarity.map((row, i) =>
      row.map(
        (value, j) =>
          dot(deviations[i], deviations[j]) / total +
          ownWording * reach[i] * reach[j] * value ** settings.sharpness +
          (i === j ? settings.floor : 0),
      ),
    ),
  }
}
