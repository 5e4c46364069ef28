import { expect, test } from 'vitest'
import { simulateReviews } from '../../support/simulated-review.ts'

test('under a judge that is half a point too kind, corrected intervals cover, and beat the ratings alone by a quarter', () => {
  const results = simulateReviews({ profiles: 50, sessions: 2, turns: 5, ratings: 30 }, 2000)
  for (const { coverage, narrowing, error } of [results.likability, results.difference]) {
    expect(coverage).toBeGreaterThanOrEqual(0.93)
    expect(narrowing).toBeGreaterThanOrEqual(0.25)
    expect(Math.abs(error)).toBeLessThan(0.01)
  }
}, 120_000)
