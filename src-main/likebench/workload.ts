import { max, sum } from 'd3'
import { expectedGenerations } from '../duels/method-choice.ts'
import { InputError } from '../foundation/errors.ts'
import { estimateTokens } from '../models/tokens.ts'
import type { Gateway, Workload } from '../models/types.ts'
import { callStatistics } from '../store/calls.ts'
import { readMemory, readTurns } from '../store/conversations.ts'
import type { Database } from '../store/database.ts'
import { replyRequest } from './assistants/chat.ts'
import { duelsInTurn } from './assistants/duels.ts'
import { notesRequest } from './assistants/dynamic-profile.ts'
import { recallRequest } from './assistants/recall.ts'
import { describePrior, describeProfile } from './cohort/describe.ts'
import { metrics, type Profile } from './cohort/types.ts'
import { momentsOf, systemPromptOf } from './conversation.ts'
import type { Design } from './design.ts'
import { afterSessions, dialogueOf } from './dialogue.ts'
import { checkPeople, judgeCheckCalls } from './judge-check.ts'
import { judgeRequests } from './judge.ts'
import { userRequests } from './simulated-user.ts'
import { messageOverhead, promptTokens, type Request } from './speaker.ts'
import type { AssistantSpec, LikeBenchSpec } from './spec.ts'

/** Like calls at one point of a conversation. Sizes are in tokens, with every message and reply at its cap. */
interface Demand {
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

/** Refuses a run whose prompts can outgrow a model's window, unless its context policy covers that. */
export async function planWorkload(
  spec: LikeBenchSpec,
  { db, gateway, design, profiles }: { db: Database; gateway: Gateway; design: Design; profiles: Profile[] },
): Promise<Workload[]> {
  const demands = [
    ...checkDemands(spec),
    ...profiles.flatMap((profile) =>
      design.assistants.flatMap((assistant) => {
        if (spec.rescore === undefined) return conversationDemands(spec, assistant, profile)
        const key = { runId: spec.rescore, assistant: assistant.label, profile: profile.id }
        const exchanges = dialogueOf(readTurns(db, key)).map(({ session, message, reply }) => ({
          session,
          tokens: estimateTokens(message + reply) + 2 * messageOverhead,
        }))
        return judgeDemands(spec, profile, exchanges, readMemory(db, key)?.facts?.length ?? 0)
      }),
    ),
  ].filter(({ calls }) => calls > 0)

  const workloads: Workload[] = []
  for (const [model, ofModel] of Map.groupBy(demands, (demand) => demand.model)) {
    const window = (await gateway.describe(model)).contextTokens
    refuseOverflow(spec, model, window, ofModel)
    const measured = callStatistics(db, model)
    for (const [purpose, group] of Map.groupBy(ofModel, (demand) => demand.purpose)) {
      const total = (size: (demand: Demand) => number): number =>
        Math.round(sum(group, (demand) => demand.calls * size(demand)))
      const usual = measured.find((statistics) => statistics.purpose === purpose)?.replyTokens
      workloads.push({
        purpose,
        model,
        kind: 'generate',
        calls: total(() => 1),
        stored: 0,
        promptTokens: total(({ prompt }) => Math.min(prompt, window)),
        freshPromptTokens: total(({ fresh }) => Math.min(fresh, window)),
        replyTokens: total(({ reply, maxTokens }) => Math.min(usual ?? reply, maxTokens)),
        overflows: total(({ prompt, maxTokens }) => Number(prompt + maxTokens > window)),
      })
    }
  }
  return [...workloads, ...embeddingWorkload(spec, profiles.length)]
}

function refuseOverflow(spec: LikeBenchSpec, model: string, window: number, demands: Demand[]): void {
  const refuses = spec.contextPolicy === 'refuse'
  const need = (demand: Demand): number => (refuses ? demand.prompt : demand.kept) + demand.maxTokens
  const over = demands.filter((demand) => need(demand) > window)
  if (over.length === 0) return
  const when = over[0].session > 0 ? ` from session ${over[0].session} on` : ''
  const remedies = [
    window < spec.contextTokens ? 'Choose a model with a longer window' : 'Raise contextTokens',
    ...(spec.rescore === undefined ? ['lower tokens.reply or tokens.message'] : []),
    ...(spec.cohort.detail === 'full' ? ['set cohort.detail to brief'] : []),
    ...(refuses ? ['set contextPolicy to drop-oldest-sessions, which the report will show'] : []),
  ]
  throw new InputError(
    `contextTokens: ${model} has a window of ${window} tokens, which its "${over[0].purpose}" calls can outgrow${when}${refuses ? '' : ', even without earlier sessions'}. The run needs up to ${Math.ceil(max(over, need)!)}. ${remedies.join(', or ')}.`,
  )
}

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

function conversationDemands(spec: LikeBenchSpec, assistant: AssistantSpec, profile: Profile): Demand[] {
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

function judgeDemands(spec: LikeBenchSpec, profile: Profile, exchanges: Sized[], facts: number): Demand[] {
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

function checkDemands(spec: LikeBenchSpec): Demand[] {
  const request = judgeRequests(spec, checkPeople[0].profile).score(afterSessions, [], '')
  const pair = [{ session: 1, tokens: 120 }]
  return [demandOf(spec.models.judge, request, pair, { reply: scoringTokens(spec), calls: judgeCheckCalls(spec) })]
}

function embeddingWorkload(spec: LikeBenchSpec, profiles: number): Workload[] {
  const pools = spec.assistants.filter((assistant) => assistant.mode === 'duels').map(({ personas }) => personas)
  if (pools.length === 0) return []
  const messages = (spec.sessions - 1) * spec.turns
  const tokens = profiles * sum(pools, (pool) => pool.count * pool.tokens + messages * spec.tokens.message)
  return [
    {
      purpose: 'embedding',
      model: spec.models.embedder,
      kind: 'embed',
      calls: profiles * sum(pools, ({ count }) => count + messages),
      stored: 0,
      promptTokens: tokens,
      freshPromptTokens: tokens,
      replyTokens: 0,
      overflows: 0,
    },
  ]
}
