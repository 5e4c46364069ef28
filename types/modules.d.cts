// The default exports of your own modules. Import these with `import type`, which leaves nothing to load when the module runs.

type Awaitable<Value> = Value | Promise<Value>

/** The keys of the module's entry in the spec, besides `module`, `label` and `timeoutSeconds`. */
export type ModuleOptions = Record<string, unknown>

/** A persona's position in the pool that the method was given, from 0. */
export type Arm = number

export interface Pair {
  champion: Arm
  challenger: Arm
}

/** A tie is half a win each. With "none" the round is spent, and nothing is learned. */
export type Verdict = 'champion' | 'challenger' | 'tie' | 'none'

export interface GenerateRequest {
  messages: { role: 'system' | 'user' | 'assistant'; content: string }[]
  seed?: number
  temperature?: number
  maxTokens?: number
}

/** All that a method knows of a user. */
export interface MethodContext {
  /** Unit vectors, one for each arm. The pool is shuffled once for each user and seed. */
  personas: Float32Array[]
  personaTexts: string[]
  history: { input: string; output: string }[]
  /** The most duels for one query. */
  rounds: number
  /** Names this user and seed. */
  stream: string
  /** Uniform numbers from 0 to 1, which depend only on the user, the seed and what they are for. */
  random(...purpose: (string | number)[]): () => number
  /** Asks the spec's generator, and is charged to the method. Null if the call failed. */
  generate(request: string | GenerateRequest): Promise<string | null>
  /** Asks the spec's embedder for unit vectors. Null if the call failed. */
  embed(texts: string[]): Promise<Float32Array[] | null>
}

export interface MethodQuery {
  /** The position among this user's queries, from 0. */
  index: number
  input: string
  embedding: Float32Array
  /** A persona's response, or null if it failed. Each distinct arm that is read or duelled counts as one generation. */
  read(arm: Arm): Promise<string | null>
}

/** Plays one user under one seed: `begin` for each query, and then `propose`, `observe` and `best` for each round. */
export interface Method {
  begin(query: MethodQuery): unknown
  /** Null ends the query's duels. */
  propose(): Awaitable<Pair | null>
  /** `chance` is that the champion is better, where the judge gives one. */
  observe(pair: Pair, verdict: Verdict, chance: number | null): unknown
  /** The arm to return now. */
  best(): Arm
}

export interface MethodModule<Options = ModuleOptions> {
  name: string
  create(context: MethodContext, options: Options): Awaitable<Method>
}

export interface MetricModule<Options = ModuleOptions> {
  name: string
  /** Null means that the metric does not apply. */
  score(answer: { input: string; response: string; reference: string }, options: Options): Awaitable<number | null>
}

export interface JudgeModule<Options = ModuleOptions> {
  name: string
  /** The chance from 0 to 1 that the first is better. 0.5 is a tie. */
  compare(
    duel: { input: string; reference: string; first: string; second: string },
    options: Options,
  ): Awaitable<number>
}

/** Has one conversation, and keeps its own memory. Sessions and turns count from 1. */
export interface Assistant {
  reply(turn: { session: number; turn: number; message: string }): Awaitable<string>
  /** What it remembers of the user, for the memory test. */
  recall?(): Awaitable<(string | { fact: string; kind?: 'explicit' | 'implicit' })[]>
}

export interface AssistantModule<Options = ModuleOptions> {
  name: string
  /** `conversation` is an opaque id. */
  create(context: { conversation: string }, options: Options): Awaitable<Assistant>
}

export {}
