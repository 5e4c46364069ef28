import { greatest, maxIndex, range, sum } from 'd3'
import type { Arm, Pair, Verdict } from '../types.ts'
import { featureRows, type Response } from './features.ts'
import { chanceOfBeating, type Comparison, difference, expectedImprovement, type Gaussian } from './gaussian.ts'
import type { Rating } from './reputation.ts'
import { idealShare, learn, open, type Taste, utilitiesOf } from './tastes.ts'
import { extendSimilarity } from './text.ts'
import type { Tuning } from './tunings.ts'
import { resemblance, type Voice } from './voice.ts'
import { wordingOf } from './wording.ts'

export interface Entrant {
  arm: Arm
  response: Response
  reputation: number
}

/** What earlier queries leave to the next. */
export interface Inheritance {
  tuning: Tuning
  tastes: Taste[]
  voice: Voice | null
}

/** One query's responses and duels, and what follows from them. It is never changed in place. */
export interface Contest {
  inherited: Inheritance
  entrants: Entrant[]
  similarity: number[][]
  /** Each entrant's log odds of being the one nearest the ideal answer, before any duel. */
  odds: number[]
  duels: (Pair & { verdict: Verdict })[]
  /** The inherited tastes, open on these entrants and after these duels. */
  tastes: Taste[]
  utilities: Gaussian
}

export function emptyContest(inherited: Inheritance): Contest {
  const utilities = { mean: [], covariance: [] }
  return { inherited, entrants: [], similarity: [], odds: [], duels: [], tastes: inherited.tastes, utilities }
}

/** New responses change the consensus and every feature's scale, so the duels so far are weighed again. */
export function enter(contest: Contest, newcomers: Entrant[]): Contest {
  if (newcomers.length === 0) return contest
  const entrants = [...contest.entrants, ...newcomers]
  const responses = entrants.map(({ response }) => response)
  const similarity = extendSimilarity(contest.similarity, responses)
  const { tuning, voice } = contest.inherited
  const odds = voice ? resemblance(voice, responses) : responses.map(() => 0)
  const { consensus, covariance } = wordingOf(similarity, odds, tuning.ownWording)
  const rows = featureRows(
    responses,
    consensus,
    entrants.map(({ reputation }) => reputation),
  )
  const comparisons = comparisonsOf(entrants, contest.duels)
  const tastes = contest.inherited.tastes.map((taste) => learn(open(taste, rows, covariance), comparisons))
  return { ...contest, entrants, similarity, odds, tastes, utilities: utilitiesOf(tastes) }
}

export function record(contest: Contest, { champion, challenger }: Pair, verdict: Verdict): Contest {
  const duel = { champion, challenger, verdict }
  const comparisons = comparisonsOf(contest.entrants, [duel])
  const tastes = contest.tastes.map((taste) => learn(taste, comparisons))
  return { ...contest, duels: [...contest.duels, duel], tastes, utilities: utilitiesOf(tastes) }
}

export function leader({ entrants, utilities }: Contest): Arm | null {
  return entrants.length > 0 ? entrants[maxIndex(utilities.mean)].arm : null
}

/** The best response that has a rival left, and the rival with the most expected improvement over it. */
export function nextPair(contest: Contest): Pair | null {
  const { entrants, utilities } = contest
  for (const { first, rivals } of pairings(contest)) {
    const second = greatest(rivals, (other) => expectedImprovement(utilities, other, first))
    if (second !== undefined) return { champion: entrants[first].arm, challenger: entrants[second].arm }
  }
  return null
}

/**
 * The pair to ask about when no reply is waiting on the verdict, and all that counts is what it teaches. Its outcome is
 * in doubt, its responses may differ much, and both are good ones, since the best are those that must be told apart.
 */
export function mostInstructivePair(contest: Contest): (Pair & { bits: number }) | null {
  const { entrants, utilities } = contest
  const candidates = [...pairings(contest)].flatMap(({ first, rivals }) =>
    rivals.map((second) => {
      const chance = chanceOfBeating(utilities, first, second)
      const bits = -sum([chance, 1 - chance], (share) => share * Math.log2(share || 1))
      const merit = Math.exp((utilities.mean[first] + utilities.mean[second]) / 2)
      const pair = { champion: entrants[first].arm, challenger: entrants[second].arm, bits }
      return { pair, value: bits * difference(utilities, first, second).spread * merit }
    }),
  )
  return greatest(candidates, ({ value }) => value)?.pair ?? null
}

/**
 * Each entrant that has a rival left, by position and best first. Two texts meet once, whichever personas wrote them, and
 * a text never meets its own copy.
 */
export function* pairings({ entrants, duels, utilities }: Contest): Generator<{ first: number; rivals: number[] }> {
  const original = originalsOf(entrants)
  const textOf = (arm: Arm): number => original[positionOf(entrants, arm)]
  const met = duels.map(({ champion, challenger }) => [textOf(champion), textOf(challenger)])
  const ranked = range(entrants.length).toSorted((a, b) => utilities.mean[b] - utilities.mean[a])
  for (const first of ranked) {
    const excluded = new Set([original[first], ...met.filter((pair) => pair.includes(original[first])).flat()])
    const rivals = ranked.filter((other) => !excluded.has(original[other]))
    if (rivals.length > 0) yield { first, rivals }
  }
}

/** The chance that the leader is better than its closest rival. */
export function certainty({ entrants, utilities }: Contest): number {
  const first = maxIndex(utilities.mean)
  const originals = originalsOf(entrants)
  const rivals = [...new Set(originals)].filter((other) => other !== originals[first])
  return Math.min(1, ...rivals.map((other) => chanceOfBeating(utilities, first, other)))
}

/** A persona's manner lasts longer than its luck on one query, so writing like the user counts beyond the utility. */
const worthOfOdds = 0.2
const ratingNoise = { floor: 0.01, share: 0.27 }

/** Each response's utility relative to the others', duelled or not. A failed one counts as the worst. */
export function ratingsOf(
  { entrants, odds, tastes, utilities: { mean, covariance } }: Contest,
  failed: Arm[],
): Rating[] {
  const count = entrants.length
  const average = sum(mean) / count
  const common = covariance.map((row) => sum(row) / count)
  const overall = sum(common) / count
  const manner = worthOfOdds * idealShare(tastes)
  const ratings = entrants.map(({ arm }, i) => ({
    arm,
    worth: mean[i] - average + manner * odds[i],
    noise: ratingNoise.floor + ratingNoise.share * Math.max(0, covariance[i][i] - 2 * common[i] + overall),
  }))
  const worst = Math.min(0, ...ratings.map(({ worth }) => worth))
  return [...ratings, ...failed.map((arm) => ({ arm, worth: worst, noise: ratingNoise.share }))]
}

/** For each entrant, the position of the first with the same text. */
function originalsOf(entrants: Entrant[]): number[] {
  return entrants.map((a) => entrants.findIndex((b) => a.response.content === b.response.content))
}

function positionOf(entrants: Entrant[], arm: Arm): number {
  return entrants.findIndex((entrant) => entrant.arm === arm)
}

function comparisonsOf(entrants: Entrant[], duels: Contest['duels']): Comparison[] {
  return duels.flatMap(({ champion, challenger, verdict }) => {
    const arms = verdict === 'challenger' ? [challenger, champion] : [champion, challenger]
    const [winner, loser] = arms.map((arm) => positionOf(entrants, arm))
    return verdict === 'none' || winner < 0 || loser < 0 ? [] : [{ winner, loser, tie: verdict === 'tie' }]
  })
}
