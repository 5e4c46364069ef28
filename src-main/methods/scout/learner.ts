import { max, range, sum } from 'd3'
import type { Arm, MethodContext, Pair, Verdict } from '../types.ts'
import { armsToRead, type Belief, priorBelief, type Reply, withQuery, withReplies, withVerdict } from './belief.ts'
import { leader, mostInstructivePair } from './contest.ts'
import { type Opinion, opinionsOf } from './opinions.ts'
import { textOf } from './text.ts'
import { personal } from './tunings.ts'

/** One request, with all the replies written for it and the person's choices among them. */
export interface Lesson {
  input: string
  replies: Reply[]
  duels: (Pair & { verdict: Verdict })[]
}

/** Scout's belief about one person, for a caller that keeps the choices and makes the generations itself. */
export interface Learner {
  /** Of all lessons, also of those too old to count. */
  choices: number
  /** The personas whose replies to a new request should be best, the best first. */
  favourites(count: number): Arm[]
  /** Null if all failed. */
  best(input: string, replies: Reply[]): Arm | null
  /** From 0 to 1, judged by the request and the reply that was served. */
  wouldTeach(input: string, served: string): number
  /** Whose replies to write for a request that will be compared. */
  toRead(count?: number): Arm[]
  /** The lesson may be one of the learner's own. `bits` says how far the outcome is in doubt, from 0 to 1. */
  nextPair(lesson: Lesson): (Pair & { bits: number }) | null
  opinions(): Opinion[]
}

export const repliesToCompare = 8
export const pairsPerRequest = 4

/** Older lessons are forgotten, so that learning stays quick and a change of taste shows in the end. */
export const rememberedLessons = 50
/** A reply of fewer words leaves a persona little room to differ from another. */
const roomyWords = 30

/** The lessons are given oldest first. */
export function learnerOf(context: Pick<MethodContext, 'personas' | 'history'>, all: Lesson[]): Learner {
  const lessons = all.slice(-rememberedLessons)
  const before = [priorBelief(context, personal)]
  for (const lesson of lessons) before.push(study(before.at(-1)!, lesson))
  const belief = withQuery(before.at(-1)!, '')
  const { mean } = belief.reputation
  const ranked = range(mean.length).toSorted((a, b) => mean[b] - mean[a])
  const compared = lessons.filter((lesson) => choicesIn(lesson) > 0).map(({ input }) => new Set(textOf(input).words))

  /** What the other lessons teach, so that no choice counts twice. */
  function apartFrom({ input }: Lesson): Belief {
    const position = lessons.findLastIndex((lesson) => lesson.input === input)
    return position < 0 ? belief : lessons.slice(position + 1).reduce(study, before[position])
  }

  return {
    choices: sum(all, choicesIn),
    favourites: (count) => ranked.slice(0, count),
    best: (input, replies) => leader(study(belief, { input, replies, duels: [] }).contest),
    wouldTeach(input, served) {
      const words = new Set(textOf(input).words)
      const likeness = max(compared, (other) => words.intersection(other).size / (words.union(other).size || 1)) ?? 0
      return (1 - likeness) * Math.min(1, textOf(served).words.length / roomyWords)
    },
    toRead: (count = repliesToCompare) => armsToRead(belief, count),
    nextPair: (lesson) => mostInstructivePair(study(apartFrom(lesson), lesson).contest),
    opinions: () => opinionsOf(belief.contest.tastes),
  }
}

function study(belief: Belief, { input, replies, duels }: Lesson): Belief {
  const read = withReplies(withQuery(belief, input), replies)
  return duels.reduce((known, duel) => withVerdict(known, duel, duel.verdict), read)
}

function choicesIn({ duels }: Lesson): number {
  return duels.filter(({ verdict }) => verdict !== 'none').length
}
