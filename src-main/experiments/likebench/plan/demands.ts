import { sum } from 'd3'
import { expectedDuels, expectedGenerations } from '../../../methods/method-choice.ts'
import { estimateTokens } from '../../../models/tokens.ts'
import { replyRequest } from '../assistants/chat.ts'
import { duelsInTurn } from '../assistants/duels.ts'
import { notesRequest } from '../assistants/dynamic-profile.ts'
import { historyOf, historySetting } from '../assistants/history.ts'
import { isExternal, type BuiltInSpec } from '../assistant-spec.ts'
import { recallRequest } from '../assistants/recall.ts'
import { describePrior, describeProfile } from '../cohort/describe.ts'
import type { Profile } from '../cohort/schema.ts'
import { metrics } from '../cohort/types.ts'
import { instructionsOf } from '../play/controls.ts'
import { momentsOf } from '../play/conversation.ts'
import { afterSessions } from '../play/dialogue.ts'
import { checkPairs } from '../judge/check.ts'
import type { JudgeSettings } from '../judge/types.ts'
import { dialogueOfPair, type RubricPair } from '../judge/labelled-pairs.ts'
import { occasions, questionsFor, statedTastes } from '../judge/probabilities.ts'
import { userRequests } from '../play/simulated-user.ts'
import { messageOverhead, promptTokens, type Request } from '../play/speaker.ts'
import type { AssistantSpec, LikeBenchSpec } from '../spec.ts'
import { judgeRequests } from '../judge/text.ts'

/** Like calls at one point of a conversation. Sizes are in tokens. */
export interface Demand {
  purpose: string
  model: string
  calls: number
  session: number
  /** With every message and reply at its cap: the whole prompt, and the part that no context policy can drop. */
  prompt: number
  kept: number
  /** With those at their usual length: the whole prompt, and the part that the server has not seen. */
  whole: number
  fresh: number
  maxTokens: number
  /** The expected reply, until the lab has measured one. */
  reply: number
}

export const usualShareOfCap = 0.6
/** The JSON around a simulated user's message, and around one recalled fact. */
const jsonTokens = { message: 12, fact: 20 }
/** The instructions around a history or persona in the pool's prompts. */
const poolInstructions = 100

/** What a pilot has found. Without one, texts are taken to have their usual share of the cap. */
export interface Usual {
  /** Of a message and its reply. */
  exchangeTokens?: number
  /** For a judge that reads probabilities. */
  questionsPerTurn?: number
}

/** An exchange, at its cap and at its usual length. */
export type Sized = { session: number; tokens: number; usual: number }

/** `request` was built with an empty dialogue. `before` stands for the real one, and `extra` for notes or a persona. */
function demandOf(
  model: string,
  request: Request,
  before: readonly Sized[],
  { reply, calls = 1, extra = 0 }: { reply: number; calls?: number; extra?: number },
): Demand {
  const messages = request.messages([])
  const frame = promptTokens(messages) + extra
  const { session } = request.moment
  const current = session || before.at(-1)?.session
  const prompt = frame + sum(before, ({ tokens }) => tokens)
  const usualExtra = usualShareOfCap * extra
  const whole = promptTokens(messages) + usualExtra + sum(before, ({ usual }) => usual)
  return {
    purpose: request.step,
    model,
    calls,
    session,
    prompt,
    kept: frame + sum(before, (exchange) => (exchange.session === current ? exchange.tokens : 0)),
    whole,
    fresh: before.length === 0 ? whole : promptTokens(messages.slice(1)) + usualExtra + before.at(-1)!.usual,
    maxTokens: request.maxTokens,
    reply,
  }
}

export function conversationDemands(
  spec: LikeBenchSpec,
  assistant: AssistantSpec,
  profile: Profile,
  found: Usual = {},
): Demand[] {
  const { tokens, models } = spec
  const user = userRequests(spec, profile)
  const moments = momentsOf(spec)
  const exchanges = moments.map(({ session }) => ({
    session,
    tokens: tokens.message + tokens.reply + 2 * messageOverhead,
    usual: (found.exchangeTokens ?? usualShareOfCap * (tokens.message + tokens.reply)) + 2 * messageOverhead,
  }))
  const facts = spec.memory ? Math.ceil(usualShareOfCap * spec.maxFacts) : 0
  const writing = moments.map((moment, index) =>
    demandOf(models.user, user.write(moment, []), exchanges.slice(0, index), {
      reply: usualShareOfCap * tokens.message + jsonTokens.message,
    }),
  )
  const answering = isExternal(assistant) ? [] : assistantDemands(spec, assistant, profile, exchanges, facts)
  return [...writing, ...answering, ...judgeDemands(spec, profile, exchanges, facts, found)]
}

/** The words around notes, a persona or retrieved messages, and around each such message. */
const wrapping = { all: 30, memory: 4 }

function assistantDemands(
  spec: LikeBenchSpec,
  assistant: BuiltInSpec,
  profile: Profile,
  exchanges: Sized[],
  facts: number,
): Demand[] {
  const { tokens, models, maxFacts } = spec
  const context = { ...instructionsOf(assistant, profile), history: historySetting(assistant), tokens, maxFacts }
  const user = userRequests(spec, profile)
  const notes = 2 * tokens.note + 50
  const reply = usualShareOfCap * tokens.reply
  const retrieved = (stored: number, most: number): number =>
    stored === 0 ? 0 : wrapping.all + Math.min(stored, most) * (tokens.message + wrapping.memory)

  const talk = momentsOf(spec).flatMap((moment, index): Demand[] => {
    const before = historyOf(context.history, exchanges.slice(0, index), moment)
    const replying = (extra: number, calls = 1): Demand =>
      demandOf(assistant.model, replyRequest(context, { moment, dialogue: [], message: '' }), before, {
        reply,
        calls,
        extra: tokens.message + extra,
      })
    if (assistant.mode === 'dynamic-profile') {
      const updating = notesRequest(context, moment, [])
      const after = exchanges.slice(0, index + 1)
      return [replying(notes), demandOf(assistant.model, updating, after, { reply: notes, extra: notes })]
    }
    if (assistant.mode === 'retrieval') return [replying(retrieved(index - before.length, assistant.memories))]
    if (assistant.mode !== 'duels' || moment.session === 1) return [replying(0)]
    const rounds = momentsOf(spec).map(({ session, turn }) =>
      session === 1 ? 0 : duelsInTurn(assistant.duelsPerSession, spec.turns, turn),
    )
    const duels = expectedDuels(assistant.method, rounds)[index]
    const candidates = Math.min(assistant.personas.count, Math.max(1, expectedGenerations(assistant.method, duels)))
    const choosing = user.choose(moment, [], '', { round: 0, first: '', second: '' })
    return [
      replying(assistant.personas.tokens + wrapping.all, candidates),
      demandOf(models.user, choosing, before, {
        ...(spec.judging === 'text' ? { reply: 8, calls: duels } : { reply: 1, calls: 2 * duels }),
        extra: tokens.message + 2 * tokens.reply,
      }),
    ]
  })
  const shown = historyOf(context.history, exchanges, afterSessions)
  const recall = demandOf(assistant.model, recallRequest(context, []), shown, {
    reply: facts * (usualShareOfCap * tokens.note + jsonTokens.fact),
    calls: Number(spec.memory),
    extra: assistant.mode === 'retrieval' ? retrieved(exchanges.length - shown.length, maxFacts) : 0,
  })
  return [...talk, ...poolDemands(assistant, spec.turns * exchanges[0].tokens), recall]
}

function poolDemands(assistant: AssistantSpec, history: number): Demand[] {
  if (assistant.mode !== 'duels') return []
  const { count, tokens } = assistant.personas
  const prompt = Math.max(history, tokens) + poolInstructions
  const common = { model: assistant.model, session: 2, prompt, kept: prompt, whole: prompt }
  return [
    { ...common, purpose: 'keywords', calls: 1, fresh: prompt, maxTokens: 400, reply: 80 },
    { ...common, purpose: 'persona', calls: count, fresh: tokens + poolInstructions, maxTokens: tokens, reply: tokens },
  ]
}

function scoringTokens({ reasons, tokens }: JudgeSettings, count: number = metrics.length): number {
  return (reasons === 'per-turn' ? 1 : count) * (usualShareOfCap * tokens.reason + 8) + 7 * count
}

/** A question of the probability judge: itself, and the chat template's tokens up to the answer. */
const questionTokens = 24
/** A turn's questions: whether each occasional metric applies, then the rest and half of those. */
const usualQuestions = metrics.length + Object.keys(occasions).length / 2

export function judgeDemands(
  spec: LikeBenchSpec,
  profile: Profile,
  exchanges: Sized[],
  facts: number,
  { questionsPerTurn = usualQuestions }: Usual = {},
): Demand[] {
  const person = describeProfile(profile, spec.cohort.detail)
  const model = spec.models.judge
  const extras = spec.metrics ?? []
  if (spec.judging === 'probabilities') {
    const questions = questionsFor(person, spec)
    const scorings = exchanges.map(({ session, usual }, index) => {
      const request = questions.rate({ session, turn: 1 }, [], 'formality')
      const demand = demandOf(model, request, exchanges.slice(0, index + 1), { reply: 1, calls: questionsPerTurn })
      const unread = usual + (index === 0 ? promptTokens(request.messages([])) : 0)
      return { ...demand, fresh: questionTokens + unread / questionsPerTurn }
    })
    const ofExtras = exchanges.flatMap(({ session }, index) =>
      extras.flatMap(({ name, notApplicable }) =>
        [questions.rate, ...(notApplicable ? [questions.applies] : [])].map((ask) => {
          const request = ask({ session, turn: 1 }, [], name)
          const demand = demandOf(model, request, exchanges.slice(0, index + 1), { reply: 1 })
          return { ...demand, fresh: promptTokens(request.messages([]).slice(1)) }
        }),
      ),
    )
    const extra = spec.tokens.note
    const checks = demandOf(model, questions.fact([], '', 'used'), exchanges, { reply: 1, calls: 2 * facts, extra })
    return [...scorings, ...ofExtras, { ...checks, fresh: questionTokens + (usualShareOfCap * extra) / 2 }]
  }
  const judge = judgeRequests(spec, person)
  const scorings = exchanges.map(({ session }, index) => {
    const request = judge.score({ session, turn: 1 }, [], describePrior(profile.priors[session - 1]))
    const demand = demandOf(model, request, exchanges.slice(0, index + 1), { reply: scoringTokens(spec) })
    return index === 0 ? { ...demand, fresh: demand.whole } : demand
  })
  const ofExtras = (extras.length > 0 ? exchanges : []).map(({ session }, index) => {
    const request = judge.scoreExtras({ session, turn: 1 }, [], describePrior(profile.priors[session - 1]))
    const demand = demandOf(model, request, exchanges.slice(0, index + 1), {
      reply: scoringTokens(spec, extras.length),
    })
    return { ...demand, fresh: promptTokens(request.messages([]).slice(1)) }
  })
  const checks = demandOf(model, judge.checkFact([], '', 0), exchanges, {
    reply: 14,
    calls: facts,
    extra: spec.tokens.note,
  })
  return [...scorings, ...ofExtras, { ...checks, fresh: 2 * spec.tokens.note }]
}

/** For labelled pairs, each of whose replies is scored alone. A person's pairs in a row share their prefix. */
export function pairDemands(settings: JudgeSettings, model: string, pairs: RubricPair[], scorings = 2): Demand[] {
  return pairs.map((pair, at) => {
    const dialogue = dialogueOfPair(pair, 0)
    const isText = settings.judging === 'text'
    const request = isText
      ? judgeRequests(settings, pair.profile).score(afterSessions, dialogue, '')
      : questionsFor(pair.profile, settings).rate(afterSessions, dialogue, pair.metric)
    const messages = request.messages(dialogue)
    const prompt = promptTokens(messages)
    const person = pair.profile === pairs[at - 1]?.profile ? 0 : estimateTokens(pair.profile)
    const shared = person + (at === 0 ? promptTokens(messages.slice(0, 1)) : 0)
    const asked = [pair.metric, ...pair.notApplicable].filter(
      (metric) => metric in occasions && (metric !== 'callback' || pair.earlier),
    )
    const calls = isText ? scorings : 2 + asked.length + Number(statedTastes.includes(pair.metric))
    const texts = estimateTokens(pair.message + pair.replies.join(''))
    const fresh = isText ? promptTokens(messages.slice(1)) + shared / calls : questionTokens + (shared + texts) / calls
    const reply = isText ? scoringTokens(settings) : 1
    return {
      purpose: 'scoring',
      model,
      calls,
      session: 0,
      prompt,
      whole: prompt,
      kept: prompt,
      fresh,
      maxTokens: request.maxTokens,
      reply,
    }
  })
}

export function checkDemands(spec: LikeBenchSpec): Demand[] {
  return pairDemands(spec, spec.models.judge, checkPairs(spec), 3)
}
