// Runs and blind reviews whose truth is known, put through the code that draws reviews and corrects reports.
import { cross, mean, randomNormal, range } from 'd3'
import { correctedLikability, turnPopulation } from '../../src-main/experiments/likebench/scores/corrected.ts'
import type { Estimate } from '../../src-main/figures/types.ts'
import { randomFor } from '../../src-main/foundation/random.ts'
import type { CorrectedMean } from '../../src-main/reports/corrected.ts'
import { drawOrder } from '../../src-main/reports/random-sample.ts'

export interface SetUp {
  profiles: number
  sessions: number
  turns: number
  /** For each of the two assistants. */
  ratings: number
}

/** What people would give each assistant, over all profiles that there could be. */
const truth = { plain: 3, other: 3.3 }
const bias = { plain: 0.5, other: 0.5 }
/** Standard deviations of people's scores, and of the judge's errors. They make the two correlate 0.8. */
const people = { profile: 0.2, conversation: 0.1, turn: 0.56 }
const error = { profile: 0.1, turn: Math.sqrt((0.2 ** 2 + 0.1 ** 2 + 0.56 ** 2) * (1 / 0.8 ** 2 - 1) - 0.1 ** 2) }

const unknown: Estimate = { mean: null, low: null, high: null, n: 0 }
const widthOf = ({ low, high }: Estimate) => high! - low!

export function simulateReviews({ profiles, sessions, turns, ratings }: SetUp, trials: number) {
  const normal = randomNormal.source(randomFor('simulated review', profiles, ratings))()
  const moments = cross(range(1, sessions + 1), range(1, turns + 1))
  const labels = ['plain', 'other'] as const
  const results = range(trials).map((trial) => {
    const cohort = range(profiles).map((at) => ({ id: `p${at}`, liking: normal(), misjudged: normal() }))
    const run = cross(labels, cohort).flatMap(([label, { id, liking, misjudged }]) => {
      const level = truth[label] + people.profile * liking + people.conversation * normal()
      // The draw depends on the assistant's name, so each trial has a sample of its own.
      const assistant = `${label} ${trial}`
      return moments.map(([session, turn]) => {
        const rating = level + people.turn * normal()
        const judged = rating + bias[label] + error.profile * misjudged + error.turn * normal()
        return { assistant, profile: id, seed: 1, session, turn, scores: { emotion: judged }, rating }
      })
    })
    const items = (drawOrder(turnPopulation(run)) as typeof run)
      .slice(0, 2 * ratings)
      .map((item, position) => ({ item, position, scores: { emotion: item.rating } }))
    const [plain, other] = labels.map((label) => `${label} ${trial}`)
    const { means, differences } = correctedLikability(
      run,
      [{ reviewer: 'simulated', offset: 0, items }],
      [plain, other].map((label) => ({ label, likability: unknown })),
      [{ label: other, against: plain, difference: unknown }],
    )!
    return { likability: means[0], difference: differences[0] }
  })
  const summed = (rows: CorrectedMean[], value: number) => ({
    coverage: mean(rows, ({ corrected }) => Number(corrected.low! <= value && value <= corrected.high!))!,
    narrowing: 1 - mean(rows, (row) => widthOf(row.corrected))! / mean(rows, (row) => widthOf(row.people))!,
    error: mean(rows, ({ corrected }) => corrected.mean! - value)!,
  })
  return {
    likability: summed(
      results.map((result) => result.likability),
      truth.plain,
    ),
    difference: summed(
      results.map((result) => result.difference),
      truth.other - truth.plain,
    ),
  }
}
