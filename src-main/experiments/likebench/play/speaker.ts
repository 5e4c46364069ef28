import { sum } from 'd3'
import type { ZodType } from 'zod'
import type { Outcome } from '../../../foundation/outcome.ts'
import { seedFor } from '../../../foundation/random.ts'
import { estimateTokens } from '../../../models/tokens.ts'
import type { Gateway, Message, Reply, TextCall } from '../../../models/types.ts'
import type { Incident, Moment } from '../../../store/conversations.ts'
import type { Dialogue } from './dialogue.ts'
import { charactersPerToken, withoutStump } from './phrase.ts'
import type { LikeBenchSpec } from '../spec.ts'

export type Step =
  'message' | 'choice' | 'reply' | 'notes' | 'personas' | 'recall' | 'scoring' | 'extra-scoring' | 'fact-check'

export const judgeSteps: readonly Step[] = ['scoring', 'extra-scoring', 'fact-check']

export interface Request {
  step: Step
  moment: Moment
  /** Tells apart several calls of one step in one turn. */
  variant?: number
  dialogue: Dialogue
  /** The prompt, given the part of the dialogue that the context policy keeps. */
  messages(kept: Dialogue): Message[]
  maxTokens: number
}

/** One role's model in one conversation. Every failure, and every session left out, becomes an incident. */
export interface Speaker {
  text(request: Request): Promise<Outcome<Reply>>
  structured<Value>(request: Request, schema: ZodType<Value>): Promise<Outcome<Value>>
  probabilities(request: Omit<Request, 'maxTokens'>, labels: readonly string[]): Promise<Outcome<number[]>>
  /** A phrase of the answer to `request`. If it was cut at its cap, that is an incident, and the stump is dropped. */
  whole(request: Request, phrase: string, tokens: number): string
  note(request: Request, kind: string, detail: string): void
}

export interface SpeakerSettings extends Pick<TextCall, 'onReply' | 'otherRole' | 'thinkingTokens'> {
  gateway: Gateway
  owner: string
  model: string
  temperature: number
  seed: number
  contextPolicy: LikeBenchSpec['contextPolicy']
  onIncident(incident: Incident): void
}

/** The chat template's tokens around each message. */
export const messageOverhead = 5

export function promptTokens(messages: Message[]): number {
  return sum(messages, ({ content }) => estimateTokens(content) + messageOverhead)
}

export function createSpeaker(settings: SpeakerSettings): Speaker {
  const { gateway, owner, model, temperature, onIncident, onReply, otherRole } = settings
  const note: Speaker['note'] = ({ moment, step }, kind, detail) => onIncident({ ...moment, step, kind, detail })

  async function ask<Value>(
    request: Request,
    thinkingTokens: number | undefined,
    send: (call: TextCall) => Promise<Outcome<Value>>,
  ): Promise<Outcome<Value>> {
    const { step, moment, dialogue, maxTokens } = request
    const seed = seedFor(settings.seed, owner, step, moment.session, moment.turn, request.variant ?? 0)
    const droppable = settings.contextPolicy === 'refuse' ? [] : earlierSessions(request)
    // Whole sessions go, so that the prompt's beginning stays the same, and cached, for several turns.
    for (let count = 0; ; count++) {
      const dropped = droppable.slice(0, count)
      const messages = request.messages(dialogue.filter(({ session }) => !dropped.includes(session)))
      const canDropMore = count < droppable.length
      const needed = promptTokens(messages) + maxTokens + (thinkingTokens ?? 0)
      if (canDropMore && needed > (await gateway.describe(model)).contextTokens) continue
      const outcome = await send({
        owner,
        purpose: step,
        model,
        messages,
        seed,
        temperature,
        maxTokens,
        thinkingTokens,
        onReply,
      })
      if (canDropMore && outcome.status === 'failed' && outcome.cause === 'context-overflow') continue

      if (count > 0) {
        const detail =
          count === 1 ? `Without session ${dropped[0]}.` : `Without sessions ${dropped[0]} to ${dropped.at(-1)}.`
        note(request, 'dropped-sessions', detail)
      }
      if (outcome.status === 'failed') note(request, outcome.cause, outcome.detail)
      return outcome
    }
  }

  return {
    text: (request) => ask(request, settings.thinkingTokens, (call) => gateway.generate({ ...call, otherRole })),
    structured: (request, schema) => ask(request, settings.thinkingTokens, (call) => gateway.structured(call, schema)),
    probabilities: (request, labels) =>
      ask({ ...request, maxTokens: 1 }, undefined, (call) => gateway.probabilities({ ...call, labels })),
    whole(request, phrase, tokens) {
      const kept = withoutStump(phrase, tokens * charactersPerToken)
      if (kept !== phrase) note(request, 'cut-short', `It reached ${tokens} tokens. Its unfinished end was dropped.`)
      return kept
    },
    note,
  }
}

/** The session under way is never dropped, nor is the last one in the memory test. */
function earlierSessions({ dialogue, moment }: Request): number[] {
  const current = moment.session || (dialogue.at(-1)?.session ?? 0)
  return [...new Set(dialogue.map(({ session }) => session))].filter((session) => session < current)
}
