import { z } from 'zod'
import { certainty, type Contest, emptyContest, enter, leader, nextPair, ratingsOf, record } from './scout/contest.ts'
import { type Habits, habitsOf, responseOf } from './scout/features.ts'
import { reasonsOf } from './scout/reasons.ts'
import { forecast, priorReputation, remember, type Reputation, shortlist } from './scout/reputation.ts'
import { close, priorTastes } from './scout/tastes.ts'
import { textOf } from './scout/text.ts'
import type { Arm, DuelMethod, DuelMethodDefinition, Explanation, MethodQuery, Pair, Verdict } from './types.ts'

const scoutOptions = z.strictObject({
  generations: z.int().min(1).max(200).default(20).describe('The most responses to generate for one query.'),
  confidence: z
    .number()
    .min(0.5)
    .max(1)
    .default(1)
    .describe('Stop duelling once the leading response is this likely to beat its closest rival. 1 never stops early.'),
})

export type ScoutOptions = z.infer<typeof scoutOptions>

export const scout: DuelMethodDefinition<ScoutOptions> = {
  name: 'scout',
  summary: "Reads promising responses before it spends a duel, and learns the judge's taste from the verdicts.",
  options: scoutOptions,
  neural: false,
  departures: () => ['scout is not in the paper.'],
  generations: ({ generations }) => generations,
  create({ personas, history, rounds }, { generations, confidence }) {
    const budget = Math.min(generations, personas.length)
    // With no choice of whom to read, there is nothing to wait for.
    const waves = budget === personas.length ? 0 : Math.min(laterWaves, Math.floor(rounds / 2))
    const state = {
      query: null,
      reputation: priorReputation(personas),
      contest: emptyContest(priorTastes()),
      failed: [],
    }
    return scouting({ budget, waves, confidence, habits: habitsOf(history) }, state)
  },
}

/** This share of the budget is read before the first duel, and the rest in waves, one after each of the first duels. */
const openingShare = 0.6
const laterWaves = 4

interface Plan {
  budget: number
  waves: number
  confidence: number
  habits: Habits | null
}

/** Replaced and never changed in place, so that copies can share it. */
interface State {
  query: { read: MethodQuery['read']; words: Set<string> } | null
  reputation: Reputation
  contest: Contest
  /** The arms whose response to this query failed. They count against the budget. */
  failed: Arm[]
}

function scouting(plan: Plan, state: State): DuelMethod {
  const paid = (): Arm[] => [...state.contest.entrants.map(({ arm }) => arm), ...state.failed]

  async function read(arms: Arm[]): Promise<void> {
    const { query, reputation, contest, failed } = state
    if (!query) throw new Error('Scout was asked for a duel before a query began.')
    const contents = await Promise.all(arms.map((arm) => query.read(arm)))
    const entrants = arms.flatMap((arm, i) => {
      const content = contents[i]
      if (content === null) return []
      return { arm, response: responseOf(content, query.words, plan.habits), reputation: reputation.mean[arm] }
    })
    const failures = arms.filter((_, i) => contents[i] === null)
    state = { ...state, contest: enter(contest, entrants), failed: [...failed, ...failures] }
  }

  async function readUpTo(total: number): Promise<void> {
    const count = total - paid().length
    if (count > 0) await read(shortlist(state.reputation, ratingsOf(state.contest, state.failed), count))
  }

  function worthwhilePair(): Pair | null {
    return plan.confidence < 1 && certainty(state.contest) >= plan.confidence ? null : nextPair(state.contest)
  }

  return {
    async begin(query: MethodQuery): Promise<void> {
      state = {
        query: { read: (arm) => query.read(arm), words: new Set(textOf(query.input).words) },
        reputation: remember(state.reputation, ratingsOf(state.contest, state.failed)),
        contest: emptyContest(state.contest.tastes.map(close)),
        failed: [],
      }
      await readUpTo(allowance(plan, 0))
    },
    async propose(): Promise<Pair | null> {
      await readUpTo(allowance(plan, state.contest.duels.length))
      const pair = worthwhilePair()
      if (pair) return pair
      await readUpTo(plan.budget)
      return worthwhilePair()
    },
    async observe(pair: Pair, verdict: Verdict): Promise<void> {
      await read([pair.champion, pair.challenger].filter((arm) => !paid().includes(arm)))
      state = { ...state, contest: record(state.contest, pair, verdict) }
    },
    best: () => leader(state.contest) ?? state.failed.at(0) ?? 0,
    copy: () => scouting(plan, state),
    explain: () => explanationOf(state),
    reasons: () => reasonsOf(state.contest, state.reputation.mean.length),
  }
}

/** How many responses may have been read once `duels` duels are played. */
function allowance({ budget, waves }: Plan, duels: number): number {
  if (duels >= waves) return budget
  return Math.round(budget * (openingShare + ((1 - openingShare) * duels) / waves))
}

/** A response that was read has its own utility, relative to the others read. The rest have their forecast. */
function explanationOf({ reputation, contest, failed }: State): Explanation {
  const ratings = ratingsOf(contest, failed)
  const utility = [...forecast(reputation, ratings)]
  for (const { arm, worth } of ratings) utility[arm] = worth
  return { utility }
}
