import { randomUUID } from 'node:crypto'
import { setTimeout } from 'node:timers/promises'
import { cross, range, sum } from 'd3'
import { LostRequest } from '../../../models/endpoint.ts'
import { backoffMilliseconds, tries } from '../../../models/retries.ts'
import type { Message, TextCall } from '../../../models/types.ts'
import {
  dropConversation,
  readMemory,
  readTurns,
  saveMemory,
  saveTurn,
  type Incident,
  type Moment,
  type StoredTurn,
} from '../../../store/conversations.ts'
import { isExternal, type AssistantSpec, type BuiltInSpec } from '../assistant-spec.ts'
import { endpointAssistant } from '../assistants/endpoint.ts'
import { historySetting } from '../assistants/history.ts'
import { builtInAssistant } from '../assistants/index.ts'
import { moduleAssistant } from '../assistants/module.ts'
import type { Assistant, AssistantInput, Trace } from '../assistants/types.ts'
import type { Profile } from '../cohort/schema.ts'
import { ownerOf, speakerFor, type ConversationContext, type ModelContext } from './context.ts'
import { instructionsOf } from './controls.ts'
import { dialogueOf } from './dialogue.ts'
import { simulatedUser, userRequests } from './simulated-user.ts'
import { judgeSteps } from './speaker.ts'

export type Turn = StoredTurn<Trace>

type Conversation = [shared: ConversationContext, assistant: AssistantSpec, profile: Profile, seed: number]

export function momentsOf({ sessions, turns }: { sessions: number; turns: number }): Moment[] {
  return cross(range(1, sessions + 1), range(1, turns + 1), (session, turn) => ({ session, turn }))
}

/** Plays one assistant's sessions with one profile, and asks what it remembers. Each lost request starts them again. */
export async function converse(...conversation: Conversation): Promise<void> {
  const [{ signal }] = conversation
  for (let tried = 1; ; tried++) {
    try {
      return await playRest(...conversation)
    } catch (error) {
      if (!(error instanceof LostRequest) || tried === tries) throw error
      await setTimeout(backoffMilliseconds(tried), undefined, { signal })
    }
  }
}

/**
 * A built-in assistant goes on from wherever the store has the conversation. What an external one remembers of an
 * interrupted conversation is unknown, so that starts again, under a new id.
 */
async function playRest(...[shared, assistantSpec, profile, seed]: Conversation): Promise<void> {
  const { spec, db, runId, signal } = shared
  const key = { runId, assistant: assistantSpec.label, profile: profile.id, seed }
  const stage = `${assistantSpec.label} talks with ${profile.name ?? profile.id}`
  const workOf = ({ reply }: Turn): number => (reply === null ? 2 : 1)
  const turns = readTurns<Trace>(db, key)
  if (turns.length === spec.sessions * spec.turns && (!spec.memory || readMemory(db, key))) return
  if (isExternal(assistantSpec) && turns.length > 0) {
    db.transaction(() => dropConversation(db, key, judgeSteps, true)).immediate()
    shared.advance(stage, -sum(turns.splice(0), workOf))
  }

  const incidents: Incident[] = []
  // Where one model plays both roles, the next live reply parts them into two slots of its server.
  const playsBoth = !isExternal(assistantSpec) && assistantSpec.model === spec.models.user
  let sharesSlot = playsBoth
  function usersPrompt(): Message[] | undefined {
    if (!sharesSlot) return undefined
    sharesSlot = false
    return userRequests(spec, profile).write({ session: 1, turn: 1 }, []).messages(dialogueOf(turns))
  }
  const user = simulatedUser(speakerFor(shared, profile, seed, 'user', spec.models.user, incidents), spec, profile)
  const assistant = await createAssistant([shared, assistantSpec, profile, seed], incidents, usersPrompt)
  const inputOf = (moment: Moment, before: Turn[], message: string): AssistantInput => {
    const dialogue = dialogueOf(before)
    return { moment, dialogue, message, chooser: user.chooser(moment, dialogue, message) }
  }

  async function play(moment: Moment, before: Turn[]): Promise<Turn> {
    const written = await user.write(moment, dialogueOf(before))
    if (written.status === 'failed') {
      return { ...moment, message: null, reply: null, cut: false, duels: 0, generations: 0, trace: {} }
    }
    const message = written.value
    const { reply, trace, generations } = await assistant.answer(inputOf(moment, before, message))
    const said = reply.status === 'ok' ? reply.value : null
    const cut = said !== null && said.finish !== 'stop'
    return {
      ...moment,
      message,
      reply: said?.text.trim() ?? null,
      cut,
      duels: trace.duels?.length ?? 0,
      generations,
      trace,
    }
  }

  try {
    const remaining = momentsOf(spec).slice(turns.length)
    for (const [index, { session, turn, message, trace }] of remaining.length > 0 ? turns.entries() : []) {
      if (message !== null) await assistant.restore?.(inputOf({ session, turn }, turns.slice(0, index), message), trace)
    }
    // Replaying met again the incidents that are already stored.
    incidents.length = 0
    for (const moment of remaining) {
      signal.throwIfAborted()
      const turn = await play(moment, turns)
      saveTurn(db, key, turn, incidents.splice(0))
      // Building a pool has taken over one of the slots.
      if (turn.trace.persona && !turns.at(-1)?.trace.persona) sharesSlot = playsBoth
      turns.push(turn)
      shared.advance(stage, workOf(turn))
    }
    if (!spec.memory) return
    const dialogue = dialogueOf(turns)
    const facts = dialogue.length === 0 ? null : await assistant.recall(dialogue)
    saveMemory(db, key, { facts, checks: null }, incidents.splice(0))
    shared.advance(stage, 1)
  } finally {
    assistant.close?.()
  }
}

async function createAssistant(
  [shared, assistant, profile, seed]: Conversation,
  incidents: Incident[],
  otherRole: TextCall['otherRole'],
): Promise<Assistant> {
  const { spec, gateway, modules, signal } = shared
  const { tokens, maxFacts } = spec
  const onIncident = (incident: Incident): void => void incidents.push(incident)
  const external = { conversation: randomUUID(), maxFacts, onIncident }
  if (assistant.mode === 'module') return moduleAssistant(external, modules.get(assistant.label)!, signal)
  if (assistant.mode === 'endpoint') {
    // Its seeds are the same for every profile, so that not even they tell one from another.
    const sampling = { tokens, temperature: spec.temperature.assistant, seed }
    return endpointAssistant({ ...external, ...sampling, endpoint: gateway.endpoint(assistant) }, assistant)
  }
  return builtInFor(shared, assistant, profile, seed, incidents, otherRole)
}

export function builtInFor(
  shared: ModelContext,
  assistant: BuiltInSpec,
  profile: Profile,
  seed: number,
  incidents: Incident[],
  otherRole?: TextCall['otherRole'],
): Assistant {
  const { spec, gateway } = shared
  const { tokens, maxFacts } = spec
  const onIncident = (incident: Incident): void => void incidents.push(incident)
  const context = {
    speaker: speakerFor(shared, profile, seed, 'assistant', assistant.model, incidents, otherRole),
    ...instructionsOf(assistant, profile),
    history: historySetting(assistant),
    turns: spec.turns,
    maxFacts,
    tokens,
    pool: { gateway, owner: ownerOf(profile), embedder: spec.models.embedder, seed, onIncident },
  }
  return builtInAssistant(context, assistant)
}
