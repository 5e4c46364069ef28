import { max, range, sum } from 'd3'
import type { Arm, MethodContext, Pair, Verdict } from '../types.ts'
import { type Contest, emptyContest, enter, leader, nextPair, ratingsOf, record } from './contest.ts'
import { habitsOf, responseOf } from './features.ts'
import { chanceOfBeating } from './gaussian.ts'
import { type Opinion, opinionsOf } from './opinions.ts'
import { priorReputation, remember, shortlist } from './reputation.ts'
import { close, priorTastes, type Taste } from './tastes.ts'
import { textOf } from './text.ts'

/** Null where the model failed. */
export interface Reply {
  arm: Arm
  text: string | null
}

/** One request, with all the replies written for it and the person's choices among them. */
export interface Lesson {
  input: string
  replies: Reply[]
  duels: (Pair & { verdict: Verdict })[]
}

/** Scout's belief about one person, for a caller that keeps the choices and makes the generations itself. */
export interface Learner {
  choices: number
  /** The personas whose replies to a new request should be best, the best first. */
  favourites(count: number): Arm[]
  /** Null if all failed. */
  best(input: string, replies: Reply[]): Arm | null
  /** From 0 to 1, judged by the request and the reply that was served. */
  wouldTeach(input: string, served: string): number
  /** Whose replies to write for a request that will be compared. */
  toRead(count?: number): Arm[]
  /** `bits` is the information that the choice is expected to give. */
  nextPair(lesson: Lesson): (Pair & { bits: number }) | null
  opinions(): Opinion[]
}

export const repliesToCompare = 8
export const pairsPerRequest = 4

export function learnerOf(
  { personas, history }: Pick<MethodContext, 'personas' | 'history'>,
  lessons: Lesson[],
): Learner {
  const habits = habitsOf(history)
  const contestOf = (tastes: Taste[], { input, replies, duels }: Lesson, standing?: Float64Array): Contest => {
    const words = new Set(textOf(input).words)
    const entrants = replies.flatMap(({ arm, text }) =>
      text === null ? [] : { arm, response: responseOf(text, words, habits), reputation: standing?.[arm] ?? 0 },
    )
    return duels.reduce((contest, duel) => record(contest, duel, duel.verdict), enter(emptyContest(tastes), entrants))
  }
  const tastesAfter = (some: Lesson[]): Taste[] =>
    some.reduce((tastes, lesson) => contestOf(tastes, lesson).tastes.map(close), priorTastes())
  const tastes = tastesAfter(lessons)
  const reputation = lessons.reduce(
    (known, lesson) => remember(known, ratingsOf(contestOf(tastes, lesson), [])),
    priorReputation(personas),
  )
  const ranked = range(personas.length).toSorted((a, b) => reputation.mean[b] - reputation.mean[a])
  const choices = sum(lessons, ({ duels }) => duels.filter(({ verdict }) => verdict !== 'none').length)
  const compared = lessons.filter(({ duels }) => duels.length > 0).map(({ input }) => new Set(textOf(input).words))

  return {
    choices,
    favourites: (count) => ranked.slice(0, count),
    best: (input, replies) => leader(contestOf(tastes, { input, replies, duels: [] }, reputation.mean)),
    wouldTeach(input, served) {
      const words = new Set(textOf(input).words)
      const likeness = max(compared, (other) => words.intersection(other).size / (words.union(other).size || 1)) ?? 0
      return (1 - likeness) * Math.min(1, textOf(served).words.length / 30)
    },
    toRead: (count = repliesToCompare) => shortlist(reputation, [], count),
    nextPair(lesson) {
      const contest = contestOf(tastesAfter(lessons.filter(({ input }) => input !== lesson.input)), lesson)
      const pair = nextPair(contest)
      if (!pair) return null
      const [first, second] = [pair.champion, pair.challenger].map((arm) =>
        contest.entrants.findIndex((entrant) => entrant.arm === arm),
      )
      const chance = chanceOfBeating(contest.utilities, first, second)
      return { ...pair, bits: -sum([chance, 1 - chance], (p) => p * Math.log2(p || 1)) }
    },
    opinions: () => opinionsOf(tastes),
  }
}
