import { z } from 'zod'
import type { Judge } from '../methods/types.ts'
import type { Outcome } from '../foundation/outcome.ts'
import { prompt, type PromptName } from '../foundation/prompts.ts'
import type { Gateway, Message, TextCall } from '../models/types.ts'
import type { Judging } from './judging.ts'
import { letters, softVerdict } from './probabilities.ts'

/** What the judge is told besides the two responses. With none of the last three, it asks which serves the request. */
export interface Evidence {
  input?: string
  reference?: string
  profile?: string
  /** In the person's own words. */
  preference?: string
}

export interface ModelJudgeSettings extends Pick<TextCall, 'owner' | 'model' | 'purpose' | 'onReply'> {
  judging: Judging
  evidence: Evidence
  /** For `text`. Probabilities are always read in both orders. */
  bothOrders: boolean
}

/** The templates that judging against a reference uses. */
export function referencePrompts(judging: Judging): PromptName[] {
  if (judging === 'text') return ['judge/closer']
  const parts = ['preference', 'request', 'reference', 'responses', 'which-is-closer', 'answer-letter']
  return parts.map((part): PromptName => `judge/${part}`)
}

const letter = z.enum(letters)
const closer = z.object({ closer: letter }).transform((answer) => answer.closer)
const better = z.object({ better: letter }).transform((answer) => answer.better)

/** What stays the same over a query's duels comes first, so that the server reads it once. */
export function duelQuestion(evidence: Evidence, first: string, second: string, format = 'answer-letter'): Message[] {
  const { input, reference, profile, preference } = evidence
  const which = reference ? 'closer' : profile || preference ? 'liked' : 'better'
  const parts = [
    profile && prompt('judge/person', { profile }),
    preference && prompt('judge/preference', { preference }),
    input && prompt('judge/request', { input }),
    reference && prompt('judge/reference', { reference }),
    prompt('judge/responses', { first, second }),
    `${prompt(`judge/which-is-${which}`)} ${prompt(`judge/${format}`)}`,
  ]
  return [{ role: 'user', content: parts.filter(Boolean).join('\n\n') }]
}

/** The judge of duels, win rates and studies. Nothing is sampled, so methods that play the same duel share its calls. */
export function modelJudge(gateway: Gateway, { judging, evidence, bothOrders, ...call }: ModelJudgeSettings): Judge {
  if (judging === 'probabilities') {
    const ask = (a: string, b: string): Promise<Outcome<number[]>> =>
      gateway.probabilities({ ...call, messages: duelQuestion(evidence, a, b), labels: letters })
    return { compare: ({ first, second }) => softVerdict(first, second, ask) }
  }
  const judge: Judge = {
    async compare({ first, second }) {
      const [messages, answer] = writtenQuestion(evidence, first, second)
      const outcome = await gateway.structured({ ...call, messages, seed: 0, temperature: 0, maxTokens: 24 }, answer)
      if (outcome.status === 'failed') return { choice: 'none', cause: outcome.cause }
      return { choice: outcome.value === 'A' ? 'first' : 'second' }
    },
  }
  return bothOrders ? inBothOrders(judge) : judge
}

function writtenQuestion(evidence: Evidence, first: string, second: string): [Message[], z.ZodType<'A' | 'B'>] {
  const { input: request, reference, profile: person, preference } = evidence
  const asking = (content: string): Message[] => [{ role: 'user', content }]
  if (reference !== undefined) return [asking(prompt('judge/closer', { reference, first, second })), closer]
  if (person && request !== undefined && !preference)
    return [asking(prompt('studies/judge', { person, request, first, second })), better]
  return [duelQuestion(evidence, first, second, 'answer-json'), better]
}

/** Asks twice, with the sides swapped. A judge that contradicts itself gives a tie. */
function inBothOrders(judge: Judge): Judge {
  return {
    async compare(duel) {
      const swap = { ...duel, first: duel.second, second: duel.first }
      const [straight, swapped] = await Promise.all([judge.compare(duel), judge.compare(swap)])
      if (straight.choice === 'none') return straight
      if (swapped.choice === 'none') return swapped
      const orders = [Number(straight.choice === 'first'), Number(swapped.choice === 'second')] as const
      return { choice: straight.choice === swapped.choice ? 'tie' : straight.choice, orders }
    },
  }
}
