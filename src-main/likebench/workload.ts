import { max, sum } from 'd3'
import { InputError } from '../foundation/errors.ts'
import { estimateTokens } from '../models/tokens.ts'
import type { Gateway, Workload } from '../models/types.ts'
import { callStatistics } from '../store/calls.ts'
import { readMemory, readTurns } from '../store/conversations.ts'
import type { Database } from '../store/database.ts'
import type { Profile } from './cohort/types.ts'
import { checkDemands, conversationDemands, judgeDemands, type Demand } from './demands.ts'
import type { Design } from './design.ts'
import { dialogueOf } from './dialogue.ts'
import { messageOverhead } from './speaker.ts'
import type { LikeBenchSpec } from './spec.ts'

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
        const exchanges = dialogueOf(readTurns(db, key)).map(({ session, message, reply }) => {
          const tokens = estimateTokens(message + reply) + 2 * messageOverhead
          return { session, tokens, usual: tokens }
        })
        return judgeDemands(spec, profile, exchanges, readMemory(db, key)?.facts?.length ?? 0)
      }),
    ),
  ].filter(({ calls }) => calls > 0)

  const workloads: Workload[] = []
  for (const [model, ofModel] of Map.groupBy(demands, (demand) => demand.model)) {
    const window = (await gateway.describe(model)).contextTokens
    refuseOverflow(spec, model, window, ofModel)
    const measured = callStatistics(db, model)
    const rereads = await rereadsPrefixes(spec, gateway, model)
    const isEvicted = (purpose: string): boolean => rereads && (purpose === 'message' || purpose === 'reply')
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
        promptTokens: total(({ whole }) => Math.min(whole, window)),
        freshPromptTokens: total(({ fresh, whole }) => Math.min(isEvicted(purpose) ? whole : fresh, window)),
        replyTokens: total(({ reply, maxTokens }) => Math.min(usual ?? reply, maxTokens)),
        overflows: total(({ prompt, maxTokens }) => Number(prompt + maxTokens > window)),
      })
    }
  }
  return [...workloads, ...embeddingWorkload(spec, profiles.length)]
}

/** Whether user and assistant take turns in one slot of a server, so that each reads its whole prompt at every turn. */
export async function rereadsPrefixes(
  spec: LikeBenchSpec,
  gateway: Gateway,
  model = spec.models.user,
): Promise<boolean> {
  const playsBoth = model === spec.models.user && spec.assistants.some((assistant) => assistant.model === model)
  return playsBoth && (await gateway.slots(model)) < 2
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
