import type { Arm, MethodContext, Pair, Verdict } from '../types.ts'
import { type Contest, emptyContest, enter, ratingsOf, record } from './contest.ts'
import { type Habits, habitsOf, responseOf } from './features.ts'
import { forecast, priorReputation, type Rating, remember, type Reputation, shortlist } from './reputation.ts'
import { close, priorTastes } from './tastes.ts'
import { textOf } from './text.ts'
import type { Tuning } from './tunings.ts'
import { hear, voiceOf } from './voice.ts'

/** Null where the model failed. */
export interface Reply {
  arm: Arm
  text: string | null
}

/** All that scout knows of one user, with one query open. It is never changed in place, so copies can share it. */
export interface Belief {
  habits: Habits | null
  reputation: Reputation
  /** Of the open query. */
  words: Set<string>
  contest: Contest
  /** The arms whose response to the open query failed. */
  failed: Arm[]
}

export function priorBelief(
  { personas, history }: Pick<MethodContext, 'personas' | 'history'>,
  tuning: Tuning,
): Belief {
  const byVoice = tuning.history === 'voice'
  return {
    habits: byVoice ? null : habitsOf(history),
    reputation: priorReputation(personas, tuning.variances),
    words: new Set(),
    contest: emptyContest({ tuning, tastes: priorTastes(tuning.formChance), voice: byVoice ? voiceOf(history) : null }),
    failed: [],
  }
}

/** Closes the open query, and opens this one. */
export function withQuery(belief: Belief, input: string): Belief {
  const { inherited, entrants, tastes } = belief.contest
  const responses = entrants.map(({ response }) => response)
  return {
    ...belief,
    reputation: remember(belief.reputation, ratings(belief)),
    words: new Set(textOf(input).words),
    contest: emptyContest({
      ...inherited,
      tastes: tastes.map(close),
      voice: inherited.voice && hear(inherited.voice, responses),
    }),
    failed: [],
  }
}

export function withReplies(belief: Belief, replies: Reply[]): Belief {
  const { habits, reputation, words, contest, failed } = belief
  const entrants = replies.flatMap(({ arm, text }) =>
    text === null ? [] : { arm, response: responseOf(text, words, habits), reputation: reputation.mean[arm] },
  )
  const failures = replies.filter(({ text }) => text === null).map(({ arm }) => arm)
  return { ...belief, contest: enter(contest, entrants), failed: [...failed, ...failures] }
}

export function withVerdict(belief: Belief, pair: Pair, verdict: Verdict): Belief {
  return { ...belief, contest: record(belief.contest, pair, verdict) }
}

/** The arms that have been read for the open query, also in vain. */
export function armsRead({ contest, failed }: Belief): Arm[] {
  return [...contest.entrants.map(({ arm }) => arm), ...failed]
}

export function armsToRead(belief: Belief, count: number): Arm[] {
  return shortlist(belief.reputation, ratings(belief), count, belief.contest.inherited.tuning.optimism)
}

/** A response that was read has its own utility, relative to the others read. The rest have their forecast. */
export function utilitiesByArm(belief: Belief): number[] {
  const utility = [...forecast(belief.reputation, ratings(belief))]
  for (const { arm, worth } of ratings(belief)) utility[arm] = worth
  return utility
}

function ratings({ contest, failed }: Belief): Rating[] {
  return ratingsOf(contest, failed)
}
