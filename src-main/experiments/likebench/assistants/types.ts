// Nothing in this folder may import the cohort, the simulated user or the judge: an assistant knows the dialogue alone,
// and a control its instructions too.
import type { Judge, PlayedRound } from '../../../methods/types.ts'
import type { Outcome } from '../../../foundation/outcome.ts'
import type { Gateway, Reply } from '../../../models/types.ts'
import type { Fact, Incident, Moment } from '../../../store/conversations.ts'
import type { History } from '../assistant-spec.ts'
import type { Dialogue } from '../play/dialogue.ts'
import type { Speaker } from '../play/speaker.ts'
import type { LikeBenchSpec } from '../spec.ts'

/** All that a built-in assistant is given for a conversation. */
export interface AssistantContext {
  speaker: Speaker
  system: string
  /** Adds a control's rules to the last message. */
  remind?: (message: string) => string
  history: History
  turns: number
  maxFacts: number
  tokens: LikeBenchSpec['tokens']
  /** For building a pool and embedding messages. */
  pool: { gateway: Gateway; owner: string; embedder: string; seed: number; onIncident(incident: Incident): void }
}

/** All that an endpoint's or a module's side is given for a conversation. */
export interface ExternalContext {
  /** Random, and new each time that the conversation starts. */
  conversation: string
  maxFacts: number
  onIncident(incident: Incident): void
}

/** All that an assistant is given for a turn. */
export interface AssistantInput {
  moment: Moment
  dialogue: Dialogue
  message: string
  /** The user's A/B choices, which only an assistant with a duel budget asks for. */
  chooser: Judge
}

export type Notes = Record<string, string>

export interface RememberedMessage {
  session: number
  message: string
}

/** What an assistant did in a turn besides replying. */
export interface Trace {
  /** The dynamic profile after the turn. */
  notes?: Notes
  /** The persona behind the reply. */
  persona?: string
  duels?: (PlayedRound & { championReply: string | null; challengerReply: string | null })[]
  /** The earlier messages that were retrieved for the reply. */
  memories?: RememberedMessage[]
  /** The id under which an endpoint or a module knew the conversation. */
  conversation?: string
}

export interface AssistantOutput {
  reply: Outcome<Pick<Reply, 'text' | 'finish'>>
  trace: Trace
  generations: number
}

export interface Assistant {
  answer(input: AssistantInput): Promise<AssistantOutput>
  /** What it says it knows of the user, or null if it gave no list. */
  recall(dialogue: Dialogue): Promise<Fact[] | null>
  /** Brings a built-in assistant that keeps a state to where it stood after a stored turn. */
  restore?(input: AssistantInput, trace: Trace): Promise<void>
  close?(): void
}
