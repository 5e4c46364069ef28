import { sum } from 'd3'
import { expectedGenerations } from '../duels/method-choice.ts'
import { replyRequest } from './assistants/chat.ts'
import { duelsInTurn } from './assistants/duels.ts'
import { notesRequest } from './assistants/dynamic-profile.ts'
import { recallRequest } from './assistants/recall.ts'
import { describePrior, describeProfile } from './cohort/describe.ts'
import { metrics, type Profile } from './cohort/types.ts'
import { momentsOf, systemPromptOf } from './conversation.ts'
import { afterSessions } from './dialogue.ts'
import { checkPeople, judgeCheckCalls } from './judge-check.ts'
import { judgeRequests } from './judge.ts'
import { userRequests } from './simulated-user.ts'
import { messageOverhead, promptTokens, type Request } from './speaker.ts'
import type { AssistantSpec, LikeBenchSpec } from './spec.ts'

/** Like calls at one point of a conversation. Sizes are in tokens, with every message and reply at its cap. */
export interface Demand {
  purpose: string
  model: string
  calls: number
  session: number
  /** The whole prompt, the part of it that no context policy can drop, and the part that the server has not seen. */
  prompt: number
  kept: number
  fresh: number
  maxTokens: number
  /** The expected reply, until the lab has measured one. */
  reply: number
}

const usualShareOfCap = 0.6
/** The instructions around a history or persona in the pool's prompts. */
const poolInstructions = 100

type Sized = { session: number; tokens: number }

/** `request` was built with an empty dialogue. `before` stands for the real one, and `extra` for notes or a persona. */
function demandOf(
  model: string,
  request: Request,
  before: Sized[],
  { reply, calls = 1, extra = 0 }: { reply: number; calls?: number; extra?: number },
): Demand {
  const messages = request.messages([])
  const frame = promptTokens(messages) + extra
  const { session } = request.moment
  const current = session || before.at(-1)?.session
  const prompt = frame + sum(before, ({ tokens }) => tokens)
  return {
    purpose: request.step,
    model,
    calls,
    session,
    prompt,
    kept: frame + sum(before, (exchange) => (exchange.session === current ? exchange.tokens : 0)),
    fresh: before.length === 0 ? prompt : promptTokens(messages.slice(1)) + extra + before.at(-1)!.tokens,
    maxTokens: request.maxTokens,
    reply,
  }
}

export function conversationDemands(spec: LikeBenchSpec, assistant: AssistantSpec, profile: Profile): Demand[] {
  const { tokens, models } = spec
  const context = { system: systemPromptOf(assistant), tokens }
  const user = userRequests(spec, profile)
  const moments = momentsOf(spec)
  const exchanges = moments.map(({ session }) => ({
    session,
    tokens: tokens.message + tokens.reply + 2 * messageOverhead,
  }))
  const notes = 2 * tokens.note + 50
  const reply = usualShareOfCap * tokens.reply

  const talk = moments.flatMap((moment, index): Demand[] => {
    const before = exchanges.slice(0, index)
    const writing = demandOf(models.user, user.write(moment, []), before, { reply: usualShareOfCap * tokens.message })
    const replying = (extra: number, calls = 1): Demand =>
      demandOf(assistant.model, replyRequest(context, { moment, dialogue: [], message: '' }), before, {
        reply,
        calls,
        extra: tokens.message + extra,
      })
    if (assistant.mode === 'dynamic-profile') {
      const updating = notesRequest(context, moment, [])
      const after = exchanges.slice(0, index + 1)
      return [writing, replying(notes), demandOf(assistant.model, updating, after, { reply: notes, extra: notes })]
    }
    if (assistant.mode === 'plain' || moment.session === 1) return [writing, replying(0)]
    const duels = duelsInTurn(assistant.duelsPerSession, spec.turns, moment.turn)
    const candidates =
      duels === 0 ? 1 : Math.min(assistant.personas.count, expectedGenerations(assistant.method, duels))
    const choosing = user.choose(moment, [], '', { round: 0, first: '', second: '' })
    return [
      writing,
      replying(assistant.personas.tokens + 30, candidates),
      demandOf(models.user, choosing, before, { reply: 8, calls: duels, extra: tokens.message + 2 * tokens.reply }),
    ]
  })
  const facts = spec.memory ? Math.ceil(usualShareOfCap * spec.maxFacts) : 0
  const recall = demandOf(assistant.model, recallRequest(context, [], spec.maxFacts), exchanges, {
    reply: facts * tokens.note,
    calls: Number(spec.memory),
  })
  const pool = poolDemands(assistant, spec.turns * exchanges[0].tokens)
  return [...talk, ...pool, recall, ...judgeDemands(spec, profile, exchanges, facts)]
}

function poolDemands(assistant: AssistantSpec, history: number): Demand[] {
  if (assistant.mode !== 'duels') return []
  const { count, tokens } = assistant.personas
  const prompt = Math.max(history, tokens) + poolInstructions
  const common = { model: assistant.model, session: 2, prompt, kept: prompt }
  return [
    { ...common, purpose: 'keywords', calls: 1, fresh: prompt, maxTokens: 400, reply: 80 },
    { ...common, purpose: 'persona', calls: count, fresh: tokens + poolInstructions, maxTokens: tokens, reply: tokens },
  ]
}

function scoringTokens({ reasons, tokens }: LikeBenchSpec): number {
  return (reasons === 'per-turn' ? 1 : metrics.length) * (usualShareOfCap * tokens.reason + 8) + 7 * metrics.length
}

export function judgeDemands(spec: LikeBenchSpec, profile: Profile, exchanges: Sized[], facts: number): Demand[] {
  const judge = judgeRequests(spec, describeProfile(profile, spec.cohort.detail))
  const scorings = exchanges.map(({ session }, index) => {
    const request = judge.score({ session, turn: 1 }, [], describePrior(profile.priors[session - 1]))
    const demand = demandOf(spec.models.judge, request, exchanges.slice(0, index + 1), { reply: scoringTokens(spec) })
    return index === 0 ? { ...demand, fresh: demand.prompt } : demand
  })
  const checks = demandOf(spec.models.judge, judge.checkFact([], '', 0), exchanges, {
    reply: 14,
    calls: facts,
    extra: spec.tokens.note,
  })
  return [...scorings, { ...checks, fresh: 2 * spec.tokens.note }]
}

export function checkDemands(spec: LikeBenchSpec): Demand[] {
  const request = judgeRequests(spec, checkPeople[0].profile).score(afterSessions, [], '')
  const pair = [{ session: 1, tokens: 120 }]
  return [demandOf(spec.models.judge, request, pair, { reply: scoringTokens(spec), calls: judgeCheckCalls(spec) })]
}
