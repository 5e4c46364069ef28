import { range } from 'd3'
import { z } from 'zod'
import { optionalNumber } from './options.ts'
import {
  armsRead,
  armsToRead,
  type Belief,
  priorBelief,
  utilitiesByArm,
  withQuery,
  withReplies,
  withVerdict,
} from './scout/belief.ts'
import { certainty, leader, nextPair } from './scout/contest.ts'
import { reasonsOf } from './scout/reasons.ts'
import { ample, sparing } from './scout/tunings.ts'
import type { Arm, DuelMethod, DuelMethodDefinition, MethodContext, MethodQuery, Pair, Verdict } from './types.ts'

const scoutOptions = z.strictObject({
  generations: z.int().min(1).max(200).default(20).describe('The most responses to generate for one query.'),
  confidence: z
    .number()
    .min(0.5)
    .max(1)
    .default(1)
    .describe('Stop duelling once the leading response is this likely to beat its closest rival. 1 never stops early.'),
  budget: optionalNumber(z.int().min(0).max(100_000), null, { empty: 'No limit', start: 20 }).describe(
    'The most duels for one user, over all queries.',
  ),
})

export type ScoutOptions = z.infer<typeof scoutOptions>

export const scout: DuelMethodDefinition<ScoutOptions> = {
  name: 'scout',
  summary: "Reads promising responses before it spends a duel, and learns the judge's taste from the verdicts.",
  options: scoutOptions,
  neural: false,
  departures: () => ['scout is not in the paper.'],
  generations: ({ generations }) => generations,
  duels: ({ budget = Infinity }, spent) => duelsAllowed(budget - spent),
  create(context, { generations, confidence, budget }) {
    const most = Math.min(generations, context.personas.length)
    const [opening, later] = readingsOf(most, context, budget)
    const belief = priorBelief(context, budget === undefined ? ample : sparing)
    return scouting({ opening, later, most, confidence }, { read: null, belief, left: budget ?? Infinity, allowed: 0 })
  },
}

/** Without a budget, this share is read before the first duel, and the rest in waves, one after each of the first duels. */
const openingShare = 0.6
const laterWaves = 4
/** With a budget, there are too few duels to wait for. All is read before the first, in waves that reach these shares. */
const budgetShares = [0.4, 0.7, 1]

/** How many responses have been read after each wave: of those before any duel, and of those after one duel each. */
function readingsOf(most: number, { personas, rounds }: MethodContext, budget?: number): [number[], number[]] {
  // With no choice of whom to read, there is nothing to wait for.
  if (most === personas.length) return [[most], []]
  if (budget !== undefined) return [budgetShares.map((share) => Math.round(most * share)), []]
  const waves = Math.min(laterWaves, Math.floor(rounds / 2))
  const totals = range(waves).map((wave) => Math.round(most * (openingShare + ((1 - openingShare) * wave) / waves)))
  const [first, ...later] = [...totals, most]
  return [[first], later]
}

/**
 * The most duels for a query that begins with `left` in the budget. Each further duel on one query gains less than the
 * last, and any query may be the user's last. The best pace then falls steadily from query to query, and that is the
 * square root of what is left. It also puts most duels early, where most queries can still profit from them.
 */
function duelsAllowed(left: number): number {
  return Math.round(Math.sqrt(left / 2))
}

interface Plan {
  opening: number[]
  later: number[]
  most: number
  confidence: number
}

/** Replaced and never changed in place, so that copies can share it. */
interface State {
  read: MethodQuery['read'] | null
  belief: Belief
  /** The duels that remain of the budget, and the most that the open query gets. */
  left: number
  allowed: number
}

function scouting(plan: Plan, state: State): DuelMethod {
  async function read(arms: Arm[]): Promise<void> {
    const { read: generate, belief } = state
    if (!generate) throw new Error('Scout was asked for a duel before a query began.')
    const replies = await Promise.all(arms.map(async (arm) => ({ arm, text: await generate(arm) })))
    state = { ...state, belief: withReplies(belief, replies) }
  }

  async function readUpTo(total: number): Promise<void> {
    const count = total - armsRead(state.belief).length
    if (count > 0) await read(armsToRead(state.belief, count))
  }

  function worthwhilePair(): Pair | null {
    const { contest } = state.belief
    if (contest.duels.length >= state.allowed) return null
    return plan.confidence < 1 && certainty(contest) >= plan.confidence ? null : nextPair(contest)
  }

  return {
    async begin(query: MethodQuery): Promise<void> {
      const { belief, left } = state
      state = {
        read: (arm) => query.read(arm),
        belief: withQuery(belief, query.input),
        left,
        allowed: duelsAllowed(left),
      }
      for (const total of plan.opening) await readUpTo(total)
    },
    async propose(): Promise<Pair | null> {
      const played = state.belief.contest.duels.length
      if (played > 0) await readUpTo(plan.later.at(played - 1) ?? plan.most)
      const pair = worthwhilePair()
      if (pair) return pair
      await readUpTo(plan.most)
      return worthwhilePair()
    },
    async observe(pair: Pair, verdict: Verdict): Promise<void> {
      await read([pair.champion, pair.challenger].filter((arm) => !armsRead(state.belief).includes(arm)))
      state = { ...state, belief: withVerdict(state.belief, pair, verdict), left: Math.max(0, state.left - 1) }
    },
    best: () => leader(state.belief.contest) ?? state.belief.failed.at(0) ?? 0,
    copy: () => scouting(plan, state),
    explain: () => ({ utility: utilitiesByArm(state.belief) }),
    reasons: () => reasonsOf(state.belief.contest, state.belief.reputation.mean.length),
  }
}
