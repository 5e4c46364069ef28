import { cross, range } from 'd3'
import type { Gateway, Message, TextCall } from '../../../models/types.ts'
import {
  readMemory,
  readScorings,
  readTurns,
  saveMemory,
  saveScoring,
  saveTurn,
  type Incident,
  type Moment,
  type StoredTurn,
} from '../../../store/conversations.ts'
import type { Database } from '../../../store/database.ts'
import { createAssistant } from '../assistants/index.ts'
import { recallFacts } from '../assistants/recall.ts'
import type { AssistantContext, AssistantInput, Trace } from '../assistants/types.ts'
import { describePrior, describeProfile } from '../cohort/describe.ts'
import type { Profile } from '../cohort/types.ts'
import { systemPromptOf } from './controls.ts'
import { dialogueOf } from './dialogue.ts'
import { rubricJudge } from '../judge/judge.ts'
import { simulatedUser, userRequests } from './simulated-user.ts'
import { createSpeaker, type Speaker } from './speaker.ts'
import type { AssistantSpec, LikeBenchSpec } from '../spec.ts'

export type Turn = StoredTurn<Trace>

export interface ConversationContext {
  spec: LikeBenchSpec
  db: Database
  gateway: Gateway
  runId: string
  signal: AbortSignal
  /** Reports stored units of work: turns, scorings, recalls and checked recalls. */
  advance(stage: string, units: number): void
}

export function momentsOf({ sessions, turns }: { sessions: number; turns: number }): Moment[] {
  return cross(range(1, sessions + 1), range(1, turns + 1), (session, turn) => ({ session, turn }))
}

/** Plays one assistant's sessions with one profile, from wherever the store has them, and asks what it remembers. */
export async function converse(
  shared: ConversationContext,
  assistantSpec: AssistantSpec,
  profile: Profile,
  seed: number,
): Promise<void> {
  const { spec, db, gateway, runId, signal } = shared
  const key = { runId, assistant: assistantSpec.label, profile: profile.id, seed }
  const stage = `${assistantSpec.label} talks with ${profile.name ?? profile.id}`
  const incidents: Incident[] = []
  const turns = readTurns<Trace>(db, key)
  const system = systemPromptOf(assistantSpec, profile)
  // Where one model plays both roles, the next live reply parts them into two slots of its server.
  let sharesSlot = assistantSpec.model === spec.models.user
  function usersPrompt(): Message[] | undefined {
    if (!sharesSlot) return undefined
    sharesSlot = false
    return userRequests(spec, profile).write({ session: 1, turn: 1 }, []).messages(dialogueOf(turns))
  }
  const context: AssistantContext = {
    speaker: speakerFor(shared, profile, seed, 'assistant', assistantSpec.model, incidents, usersPrompt),
    system,
    turns: spec.turns,
    tokens: spec.tokens,
    pool: {
      gateway,
      owner: ownerOf(profile),
      embedder: spec.models.embedder,
      seed,
      onIncident: (incident) => incidents.push(incident),
    },
  }
  const assistant = createAssistant(context, assistantSpec)
  const user = simulatedUser(speakerFor(shared, profile, seed, 'user', spec.models.user, incidents), spec, profile)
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

  const remaining = momentsOf(spec).slice(turns.length)
  if (remaining.length > 0) {
    for (const [index, { session, turn, message, trace }] of turns.entries()) {
      if (message !== null) await assistant.restore(inputOf({ session, turn }, turns.slice(0, index), message), trace)
    }
    // Replaying met again the incidents that are already stored.
    incidents.length = 0
  }
  for (const moment of remaining) {
    signal.throwIfAborted()
    const turn = await play(moment, turns)
    saveTurn(db, key, turn, incidents.splice(0))
    // Building a pool has taken over one of the slots.
    if (turn.trace.persona && !turns.at(-1)?.trace.persona) sharesSlot = assistantSpec.model === spec.models.user
    turns.push(turn)
    shared.advance(stage, turn.reply === null ? 2 : 1)
  }
  if (spec.memory && !readMemory(db, key)) {
    const dialogue = dialogueOf(turns)
    const facts = dialogue.length === 0 ? null : await recallFacts(context, dialogue, spec.maxFacts)
    saveMemory(db, key, { facts, checks: null }, incidents.splice(0))
    shared.advance(stage, 1)
  }
}

/** Scores a stored conversation turn by turn, each without what followed it, and checks the recalled facts. */
export async function judgeConversation(
  shared: ConversationContext,
  assistant: string,
  profile: Profile,
  seed: number,
): Promise<void> {
  const { spec, db, runId, signal } = shared
  const key = { runId, assistant, profile: profile.id, seed }
  const stage = `Scoring ${assistant} with ${profile.name ?? profile.id}`
  const incidents: Incident[] = []
  const speaker = speakerFor(shared, profile, spec.seed, 'judge', spec.models.judge, incidents)
  const judge = rubricJudge(speaker, spec, describeProfile(profile, spec.cohort.detail))
  const answered = readTurns<Trace>(db, key).filter(({ reply }) => reply !== null)
  const dialogue = dialogueOf(answered)

  for (const index of range(readScorings(db, key).length, answered.length)) {
    signal.throwIfAborted()
    const { session, turn } = answered[index]
    const prior = describePrior(profile.priors[session - 1])
    const outcome = await judge.score({ session, turn }, dialogue.slice(0, index + 1), prior)
    const scoring = outcome.status === 'ok' ? outcome.value : { scores: null, reasons: {} }
    saveScoring(db, key, { session, turn, ...scoring }, incidents.splice(0))
    shared.advance(stage, 1)
  }

  const memory = readMemory(db, key)
  if (!memory || memory.checks) return
  const checks = []
  for (const [index, { fact }] of (memory.facts ?? []).entries()) {
    const outcome = await judge.checkFact(dialogue, fact, index)
    checks.push(outcome.status === 'ok' ? outcome.value : null)
  }
  saveMemory(db, key, { ...memory, checks }, incidents.splice(0))
  shared.advance(stage, 1)
}

/** Assistants share a profile's owner and seeds, so identical dialogues get identical messages and scores. */
export function ownerOf(profile: Pick<Profile, 'id'>): string {
  return `likebench/${profile.id}`
}

function speakerFor(
  { spec, gateway }: ConversationContext,
  profile: Profile,
  seed: number,
  role: keyof LikeBenchSpec['temperature'],
  model: string,
  incidents: Incident[],
  otherRole?: TextCall['otherRole'],
): Speaker {
  return createSpeaker({
    otherRole,
    gateway,
    owner: ownerOf(profile),
    model,
    temperature: spec.temperature[role],
    seed,
    contextPolicy: spec.contextPolicy,
    onIncident: (incident) => incidents.push(incident),
  })
}
