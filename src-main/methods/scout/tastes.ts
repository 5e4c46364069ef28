import { sum } from 'd3'
import { dot } from '../../foundation/vectors.ts'
import { type Feature, features } from './features.ts'
import { absorb, blend, type Comparison, type Gaussian } from './gaussian.ts'

/** One account of the judge: utility = weights · features + a part that depends on this query's wording. */
export interface Taste {
  /** How much of the wording's covariance applies. */
  wording: number
  /** The chance that a verdict is reversed. */
  slip: number
  /** The logarithm of its prior chance times the chance that it gave all verdicts. */
  evidence: number
  /** Over the weights. While a query is open, the responses' utilities come before them. */
  belief: Gaussian
}

interface Kind {
  wording: number
  /** Each weight's prior mean and standard deviation. */
  weights: Record<Feature, [number, number]>
}

/** A judge who has an ideal answer in mind, and one who goes by length and layout. */
const kinds: Kind[] = [
  {
    wording: 1,
    weights: {
      consensus: [1, 0.12],
      reputation: [0.06, 0.03],
      historyLength: [0.03, 0.04],
      historyLayout: [0.07, 0.04],
      historyPhrases: [0.04, 0.04],
      length: [0, 0.2],
      middlingLength: [0, 0.02],
      echo: [0, 0.02],
      variety: [0, 0.02],
      layout: [0, 0.02],
    },
  },
  {
    wording: 0.03,
    weights: {
      consensus: [0, 0.5],
      reputation: [0, 0.03],
      historyLength: [0, 0.16],
      historyLayout: [0, 0.16],
      historyPhrases: [0, 0.16],
      length: [0, 0.6],
      middlingLength: [0, 0.3],
      echo: [0, 0.16],
      variety: [0, 0.16],
      layout: [0, 0.16],
    },
  },
]

/** A judge who is all but always right, one who slips now and then, and one who is little better than a coin. */
const slips = [
  { chance: 0.75, slip: 0.005 },
  { chance: 0.2, slip: 0.15 },
  { chance: 0.05, slip: 0.4 },
]

export function priorTastes(formChance: number): Taste[] {
  const chances = [1 - formChance, formChance]
  return kinds.flatMap(({ wording, weights }, kind) =>
    slips.map((noise) => ({
      wording,
      slip: noise.slip,
      evidence: Math.log(chances[kind] * noise.chance),
      belief: {
        mean: features.map((feature) => weights[feature][0]),
        covariance: features.map((feature, i) => features.map((_, j) => (i === j ? weights[feature][1] ** 2 : 0))),
      },
    })),
  )
}

/** Extends a belief over weights to the utilities of responses with these feature rows. */
export function open(taste: Taste, rows: number[][], wording: number[][]): Taste {
  const { mean, covariance } = taste.belief
  const cross = rows.map((row) => covariance.map((column) => dot(row, column)))
  const utilities = cross.map((own, i) => rows.map((row, j) => dot(own, row) + taste.wording * wording[i][j]))
  const belief = {
    mean: rows.map((row) => dot(row, mean)).concat(mean),
    covariance: [
      ...utilities.map((row, i) => row.concat(cross[i])),
      ...covariance.map((row, weight) => cross.map((own) => own[weight]).concat(row)),
    ],
  }
  return { ...taste, belief }
}

/** Keeps what carries over to the next query: the weights and the evidence. */
export function close(taste: Taste): Taste {
  const { mean, covariance } = taste.belief
  const start = -features.length
  const belief = { mean: mean.slice(start), covariance: covariance.slice(start).map((row) => row.slice(start)) }
  return { ...taste, belief }
}

export function learn(taste: Taste, comparisons: Comparison[]): Taste {
  const belief = { mean: [...taste.belief.mean], covariance: taste.belief.covariance.map((row) => row.slice()) }
  let { evidence } = taste
  for (const comparison of comparisons) evidence += Math.log(absorb(belief, comparison, taste.slip))
  return { ...taste, belief, evidence }
}

/** The posterior chance of each taste. */
export function plausibility(tastes: Taste[]): number[] {
  const most = Math.max(...tastes.map(({ evidence }) => evidence))
  const odds = tastes.map(({ evidence }) => Math.exp(evidence - most))
  return odds.map((value) => value / sum(odds))
}

/** How far the judge is believed to go by an ideal answer, from about 0 to 1. */
export function idealShare(tastes: Taste[]): number {
  return dot(
    plausibility(tastes),
    tastes.map(({ wording }) => wording),
  )
}

/** The responses' utilities, averaged over open tastes. */
export function utilitiesOf(tastes: Taste[]): Gaussian {
  const beliefs = tastes.map(({ belief }) => belief)
  return blend(beliefs, plausibility(tastes), beliefs[0].mean.length - features.length)
}
