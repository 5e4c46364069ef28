import { startDriver, type Driver } from '../../../methods/driver.ts'
import type { Arm, PlayedRound } from '../../../methods/types.ts'
import type { Outcome } from '../../../foundation/outcome.ts'
import { prompt } from '../../../foundation/prompts.ts'
import { randomFor, shuffled } from '../../../foundation/random.ts'
import { unlessRefused } from '../../../models/refused-text.ts'
import type { Reply } from '../../../models/types.ts'
import { buildPool } from '../../../personas/pool.ts'
import type { Pool } from '../../../personas/types.ts'
import type { AssistantSpec } from '../spec.ts'
import { replyRequest } from './chat.ts'
import { plainAssistant } from './plain.ts'
import { recallFacts } from './recall.ts'
import type { AssistantOutput, Assistant, AssistantContext, AssistantInput } from './types.ts'

export type DuelAssistantSpec = Extract<AssistantSpec, { mode: 'duels' }>

/** A turn's share of the session's budget. What does not divide evenly goes to the earliest turns. */
export function duelsInTurn(budget: number, turns: number, turn: number): number {
  return Math.floor(budget / turns) + Number(turn <= budget % turns)
}

/**
 * Replies plainly in the first session, then builds a pool from what was said. From there on each message is a query
 * of the duel method, and the reply is that of the persona which the method returns.
 */
export function duelAssistant(context: AssistantContext, spec: DuelAssistantSpec): Assistant {
  const { gateway, owner, embedder, seed, onIncident } = context.pool
  const stream = `${owner}/${seed}`
  let player: { personas: Pool['personas']; driver: Driver } | undefined
  let lastTried = 1
  let queries = 0

  /** A pool that fails is tried again in the next session. */
  async function prepare({ moment, dialogue }: AssistantInput): Promise<void> {
    const latest = dialogue.at(-1)?.session
    if (player || moment.session === lastTried || latest === undefined) return
    lastTried = moment.session
    // Methods read outputs as the person's own writing, and nobody has rated the replies.
    const history = dialogue
      .filter(({ session }) => session === latest)
      .map(({ message }) => ({ input: '', output: message }))
    const request = { ...spec.personas, owner, history, models: { generator: spec.model, embedder } }
    const built = await unlessRefused(buildPool(gateway, request))
    const pool = built.status === 'ok' ? built.value : built
    if (pool.status === 'failed')
      return onIncident({ ...moment, step: 'personas', kind: pool.cause, detail: pool.detail })
    const personas = shuffled(pool.value.personas, randomFor(stream, 'pool'))
    const rounds = duelsInTurn(spec.duelsPerSession, context.turns, 1)
    const known = { personas: personas.map(({ embedding }) => embedding), history, rounds, stream }
    player = { personas, driver: await startDriver([{ choice: spec.method, context: known }]) }
  }

  async function play(
    { personas, driver }: NonNullable<typeof player>,
    input: AssistantInput,
    stored?: PlayedRound[],
  ): Promise<AssistantOutput> {
    const replies = new Map<Arm, Promise<Outcome<Reply>>>()
    const replyOf = (arm: Arm): Promise<Outcome<Reply>> => {
      const wrap = (message: string): string =>
        prompt('likebench/with-persona', { persona: personas[arm].text, message })
      if (!replies.has(arm))
        replies.set(arm, context.speaker.text({ ...replyRequest(context, input, wrap), variant: arm }))
      return replies.get(arm)!
    }
    const read = async (arm: Arm): Promise<string | null> => {
      const reply = await replyOf(arm)
      return reply.status === 'ok' ? reply.value.text.trim() : null
    }
    const embedded = await unlessRefused(
      gateway.embed({ owner, purpose: 'embedding', model: embedder, texts: [input.message], areQueries: true }),
    )
    if (embedded.status === 'failed') {
      onIncident({ ...input.moment, step: 'reply', kind: embedded.cause, detail: embedded.detail })
      return { reply: embedded, trace: {}, generations: 0 }
    }
    const [embedding] = embedded.value
    const budget = duelsInTurn(spec.duelsPerSession, context.turns, input.moment.turn)
    const { rounds, returned } = await driver.play(
      { index: queries++, input: input.message, embedding, rounds: budget, stored },
      { read, compare: (duel) => input.chooser.compare(duel) },
    )
    const duels = await Promise.all(
      rounds.map(async (round) => ({
        ...round,
        championReply: await read(round.champion),
        challengerReply: await read(round.challenger),
      })),
    )
    const reply = await replyOf(returned)
    return { reply, trace: { persona: personas[returned].text, duels }, generations: replies.size }
  }

  return {
    async answer(input) {
      await prepare(input)
      return player ? play(player, input) : plainAssistant(context).answer(input)
    },
    recall: (dialogue) => recallFacts(context, dialogue),
    async restore(input, trace) {
      await prepare(input)
      if (player) await play(player, input, trace.duels)
    },
  }
}
