import { cross, max, range } from 'd3'
import { fieldError } from '../../../foundation/field-errors.ts'
import type { LoadedModule } from '../../../foundation/modules/load.ts'
import { thinkingTokensOf } from '../../../models/thinking.ts'
import type { ModelAccess } from '../../../runs/kind.ts'
import { estimateTokens } from '../../../models/tokens.ts'
import type { Gateway, Workload } from '../../../models/types.ts'
import { workloadOf, type Batch } from '../../../runs/workload.ts'
import { callStatistics } from '../../../store/calls.ts'
import { readMemory, readTurns } from '../../../store/conversations.ts'
import { builtIn, isExternal, usesEmbedder } from '../assistant-spec.ts'
import type { Profile } from '../cohort/schema.ts'
import { checkDemands, conversationDemands, judgeDemands, usualShareOfCap, type Demand } from './demands.ts'
import type { Design } from '../design.ts'
import { dialogueOf } from '../play/dialogue.ts'
import { messageOverhead } from '../play/speaker.ts'
import type { AssistantSpec, LikeBenchSpec } from '../spec.ts'
import type { Pilot } from './pilot.ts'
import { storedWork, type StoredWork } from './stored-work.ts'

/** Refuses a run whose prompts can outgrow a model's window, unless its context policy covers that. */
export async function planWorkload(
  spec: LikeBenchSpec,
  {
    db,
    gateway,
    design,
    profiles,
    modules,
  }: ModelAccess & { design: Design; profiles: Profile[]; modules: Map<string, LoadedModule> },
  pilot?: Pilot,
): Promise<Workload[]> {
  function demandsOf(assistant: AssistantSpec, profile: Profile, seed: number): Demand[] {
    if (spec.rescore === undefined) return conversationDemands(spec, assistant, profile, pilot)
    const key = { runId: spec.rescore, assistant: assistant.label, profile: profile.id, seed }
    const exchanges = dialogueOf(readTurns(db, key)).map(({ session, message, reply }) => {
      const tokens = estimateTokens(message + reply) + 2 * messageOverhead
      return { session, tokens, usual: tokens }
    })
    return judgeDemands(spec, profile, exchanges, readMemory(db, key)?.facts?.length ?? 0, pilot)
  }
  const stored = await storedWork(spec, { db, gateway, design, modules })
  for (const { assistant, ...progress } of pilot?.progress ?? [])
    stored.add(assistant, profiles[0], design.seeds[0], progress)
  const partsSlots = spec.rescore === undefined && (await gateway.slots(spec.models.user)) > 1
  const demands: Planned[] = [
    ...checkDemands(spec).map((demand, pair) => ({ ...demand, stored: pair < stored.checkedPairs ? demand.calls : 0 })),
    ...conversationsOf(design.assistants, profiles, design).flatMap(([assistant, profile, seed]) => {
      const share = stored.of(assistant, profile, seed)
      const own = demandsOf(assistant, profile, seed).map((demand) => ({
        ...demand,
        stored: share(demand) * demand.calls,
      }))
      return withRereading(own, partsSlots && !isExternal(assistant) && assistant.model === spec.models.user)
    }),
  ]
    .filter(({ calls }) => calls > 0)
    .map((demand) => withThinking(spec, demand))

  const batches: Batch[] = []
  for (const [model, ofModel] of Map.groupBy(demands, (demand) => demand.model)) {
    const window = (await gateway.describe(model)).contextTokens
    refuseOverflow(spec, model, window, ofModel)
    const measured = callStatistics(db, model)
    const rereads = await rereadsPrefixes(spec, gateway, model)
    const isEvicted = (purpose: string): boolean => rereads && (purpose === 'message' || purpose === 'reply')
    for (const { purpose, calls, stored, reread, whole, fresh, reply, prompt, maxTokens } of ofModel) {
      const usual =
        pilot?.replyTokens.get(model)?.get(purpose) ??
        measured.find((statistics) => statistics.purpose === purpose)?.replyTokens
      batches.push({
        purpose,
        model,
        calls,
        stored,
        prompt: Math.min(whole, window),
        fresh: calls * Math.min(isEvicted(purpose) ? whole : fresh, window),
        reread,
        structured: reply > 1 && purpose !== 'reply' && purpose !== 'persona',
        reply: Math.min(usual ?? reply, maxTokens),
        overflows: prompt + maxTokens > window,
      })
    }
  }
  return workloadOf([...batches, ...embeddingBatches(spec, design, profiles, stored)])
}

type Planned = Demand & Pick<Batch, 'reread'> & { stored: number }

/**
 * After stored turns, each role's first live call finds nothing in the server's cache. And where one model plays both
 * roles in two slots, the first live reply has the user's prompt read once more, into a slot of its own.
 */
function withRereading(conversation: Planned[], partsSlots: boolean): Planned[] {
  const rereads = new Map<Planned, number>()
  const firstLive = (purpose: string): Planned | undefined =>
    conversation.find((demand) => demand.purpose === purpose && demand.stored < demand.calls)
  for (const purpose of ['message', 'reply', 'scoring']) {
    const first = firstLive(purpose)
    if (!first) continue
    const opens = first === conversation.find((demand) => demand.purpose === purpose)
    const unread = first.whole * (opens ? first.stored / first.calls : 1)
    rereads.set(first, unread + (partsSlots && purpose === 'reply' ? (firstLive('message')?.whole ?? 0) : 0))
  }
  return conversation.map((demand) => ({ ...demand, reread: rereads.get(demand) }))
}

const roles: Record<string, 'user' | 'assistant' | 'judge' | undefined> = {
  message: 'user',
  choice: 'user',
  reply: 'assistant',
  notes: 'assistant',
  recall: 'assistant',
  scoring: 'judge',
  'extra-scoring': 'judge',
  'fact-check': 'judge',
}

/** Neither a pool's calls nor those that are answered with one token think. */
function withThinking<Own extends Demand>({ thinking }: LikeBenchSpec, demand: Own): Own {
  const role = roles[demand.purpose]
  const tokens = (role && demand.reply > 1 && thinkingTokensOf(thinking, role)) || 0
  return { ...demand, maxTokens: demand.maxTokens + tokens, reply: demand.reply + usualShareOfCap * tokens }
}

function conversationsOf<Spec>(assistants: Spec[], profiles: Profile[], { seeds }: Design): [Spec, Profile, number][] {
  return cross(cross(assistants, profiles), seeds, (pair, seed) => [...pair, seed])
}

/** Whether user and assistant take turns in one slot of a server, so that each reads its whole prompt at every turn. */
export async function rereadsPrefixes(
  spec: LikeBenchSpec,
  gateway: Gateway,
  model = spec.models.user,
): Promise<boolean> {
  const playsBoth =
    model === spec.models.user && builtIn(spec.assistants).some((assistant) => assistant.model === model)
  return playsBoth && (await gateway.slots(model)) < 2
}

function refuseOverflow(spec: LikeBenchSpec, model: string, window: number, demands: Demand[]): void {
  const refuses = spec.contextPolicy === 'refuse'
  const need = (demand: Demand): number => (refuses ? demand.prompt : demand.kept) + demand.maxTokens
  const over = demands.filter((demand) => need(demand) > window)
  if (over.length === 0) return
  const when = over[0].session > 0 ? ` from session ${over[0].session} on` : ''
  const remedies = [
    window < spec.contextTokens
      ? { inSpec: 'Choose a model with a longer window', inForm: 'Choose a model with a longer window' }
      : { inSpec: 'Raise contextTokens', inForm: 'Raise this' },
    spec.rescore === undefined && { inSpec: 'lower tokens.reply or tokens.message', inForm: 'lower the reply tokens' },
    spec.cohort.detail === 'full' && { inSpec: 'set cohort.detail to brief', inForm: 'use brief profiles' },
    refuses && {
      inSpec: 'set contextPolicy to drop-oldest-sessions, which the report will show',
      inForm: 'drop old sessions',
    },
  ].filter((remedy) => remedy !== false)
  const advice = (words: 'inSpec' | 'inForm'): string => remedies.map((remedy) => remedy[words]).join(', or ')
  const needed = Math.ceil(max(over, need)!)
  throw fieldError(
    'contextTokens',
    `The run needs up to ${needed} tokens, and ${model} has ${window}. ${advice('inForm')}.`,
    `contextTokens: ${model} has a window of ${window} tokens, which its "${over[0].purpose}" calls can outgrow${when}${refuses ? '' : ', even without earlier sessions'}. The run needs up to ${needed}. ${advice('inSpec')}.`,
  )
}

/** Duels embed each message from the second session on, and the pool at its start. Retrieval embeds each to keep and to search. */
function embeddingBatches(spec: LikeBenchSpec, design: Design, profiles: Profile[], stored: StoredWork): Batch[] {
  const embedding = spec.rescore === undefined ? design.assistants.filter(usesEmbedder) : []
  return conversationsOf(embedding, profiles, design).flatMap(([assistant, profile, seed]) => {
    const share = stored.of(assistant, profile, seed)
    return range(1, spec.sessions + 1).flatMap((session) => {
      const like = { purpose: 'embedding', model: spec.models.embedder, reply: 0, session }
      const messages = { calls: spec.turns, prompt: spec.tokens.message }
      const batches =
        assistant.mode !== 'duels'
          ? [messages, messages]
          : [
              ...(session === 2 ? [{ calls: assistant.personas.count, prompt: assistant.personas.tokens }] : []),
              ...(session > 1 ? [messages] : []),
            ]
      return batches.map((texts) => ({ ...like, ...texts, stored: texts.calls * share(like) }))
    })
  })
}
