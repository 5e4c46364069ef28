import type { ZodType } from 'zod'
import type { HistoryEntry } from '../datasets/types.ts'
import type { NetworkOptions } from './network/types.ts'

/** An index into the pool that the method was given. */
export type Arm = number

/** All that a method knows of a user. References and hidden preferences have no place here. */
export interface MethodContext {
  /** Unit vectors, one per arm. The pool is shuffled once per user and seed. */
  personas: Float32Array[]
  /** One per arm. Runs of duels give them, for modules: no built-in method reads them. */
  personaTexts?: string[]
  history: HistoryEntry[]
  /** Duels per query, at most. */
  rounds: number
  /** Names this user and seed. Derive each random stream from it, the query's index and the round. */
  stream: string
}

export interface MethodQuery {
  /** The position among this user's queries. */
  index: number
  input: string
  embedding: Float32Array
  /** The persona's response, or null if it failed. Each distinct arm read or duelled counts as one generation. */
  read(arm: Arm): Promise<string | null>
  /** Waiting for this, as for a model, does not count as the method's own time. */
  untimed?<Value>(work: Promise<Value>): Promise<Value>
}

export interface Pair {
  champion: Arm
  challenger: Arm
}

/** A tie is half a win each. With "none" the round is spent, nothing is learned, and the pair is not offered again. */
export type Verdict = 'champion' | 'challenger' | 'tie' | 'none'

/** Why a method would choose its next pair. Each array has one entry per arm. */
export interface Explanation {
  utility: number[]
  /** Information-directed methods only. `inherited` is the strength from the warm start's evidence alone. */
  explorer?: { gap: number[]; gain: number[]; strength: number[]; inherited: number[] }
}

/** How a method fills one role. */
export interface Reason {
  /** In a sentence or two. */
  rule: string
  /** What the rule takes the highest of, or the lowest. One value per arm, and null for an arm that is no candidate. */
  score?: { title: string; values: (number | null)[]; lowest?: boolean }
}

/** For the pair that a method would propose now, and for the arm that it would return. */
export type Reasons = Partial<Record<keyof Pair | 'returned', Reason>>

/**
 * Called as begin, then per round propose, observe and best. On resume, `observe` gets the stored pair, which may
 * differ from the one just proposed.
 */
export interface DuelMethod {
  begin(query: MethodQuery): Promise<void>
  /** Null when the method is confident, or has no pair left. */
  propose(): Promise<Pair | null>
  /** `chance` is that the champion is better, where the judge gives one. */
  observe(pair: Pair, verdict: Verdict, chance?: number | null): Promise<void>
  /** The arm that the method would return now. */
  best(): Arm
  /** An independent copy, to look ahead at both outcomes. */
  copy(): DuelMethod
  explain?(): Explanation | null
  /** For the inspector. It is asked after `propose`, and changes nothing. */
  reasons?(): Reasons
}

export interface DuelMethodDefinition<Options = unknown> {
  name: string
  /** One sentence for forms and help. */
  summary: string
  /** A strict object whose every key may be left out. */
  options: ZodType<Options>
  /** Whether it runs on a TensorFlow.js back end. */
  neural: boolean
  /** The utility networks that it trains after each duel, for plans. */
  networks?(options: Options): NetworkOptions[]
  /** The expected generations per query, for plans. */
  generations(options: Options, rounds: number): number
  /** The most duels on a query that begins after `spent` earlier ones, for plans. By default every round is played. */
  duels?(options: Options, spent: number): number
  /** How it differs, with these options, from what the ID-TAP paper ran. For manifests. */
  departures?(options: Options): string[]
  create(context: MethodContext, options: Options): DuelMethod
}

export type Preference =
  | {
      choice: 'first' | 'second' | 'tie'
      /** That the first is better, from a judge that reads probabilities. */
      chance?: number
      /** From a judge that asks in both orders: that chance, or 1 or 0, with the first shown first and shown second. */
      orders?: readonly [number, number]
    }
  | { choice: 'none'; cause: string }

/** A metric, a model or a person. It sees two texts in a seeded random order, and nothing of their origin. */
export interface Judge {
  compare(duel: { round: number; first: string; second: string }): Promise<Preference>
}

export interface PlayedRound extends Pair {
  /** From 0. */
  round: number
  championFirst: boolean
  verdict: Verdict
  /** That the champion is better, from a judge that reads probabilities. */
  chance?: number | null
  /** Why the verdict is "none". */
  cause: string | null
  /** The arm that the method would return after this round. */
  returned: Arm
  algorithmMilliseconds: number
}
