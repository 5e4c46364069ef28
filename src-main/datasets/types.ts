import type { Decision } from './decision.ts'

export interface HistoryEntry {
  input: string
  output: string
}

/** What no method may see. Judges and metrics use it. */
export type Target =
  | { kind: 'reference'; text: string; modelWritten?: boolean }
  /** The data has no reference, so a model writes one from this hidden preference. */
  | { kind: 'preference'; text: string }

export interface DatasetUser {
  id: string
  /** What the file calls this user, where the id is a hash. */
  name?: string
  history: HistoryEntry[]
  queries: { input: string; target: Target }[]
}

export interface Skipped {
  reason: string
  count: number
  /** Where the first such row is. */
  first: string
}

export interface Dataset {
  /** "lamp-4", "prefeval-persona-driven", "table", … */
  format: string
  /** The instruction that opens every response prompt. */
  task: string
  /** A fitting cap for one response, in tokens. */
  responseTokens: number
  /** The sample. Its order depends on the seed alone, so a larger sample starts with the smaller one. */
  users: DatasetUser[]
  /** What the whole file holds, before sampling. */
  totals: { users: number; queries: number }
  skipped: Skipped[]
  /** What else was left out or looks doubtful, in rows that were used. */
  notes: string[]
  /** How the file was read; of several files, the first. */
  decision: Decision
  /** Whether version 0.1.0 made other users or queries of the same bytes. */
  revised: boolean
}

export interface BankPool {
  id: string
  personas: { id: string; text: string; embedding?: number[] }[]
  /** A response is null where its generation failed. */
  queries: { id: string; input: string; embedding?: number[]; naive: string | null; responses: (string | null)[] }[]
}

export interface Bank {
  format: 'persona-lab-bank'
  version: 1
  name: string
  source: string
  pools: BankPool[]
  users: {
    id: string
    pool: string
    history: HistoryEntry[]
    queries: { query: string; reference: string; modelWritten?: boolean }[]
  }[]
}
