import type { ZodType } from 'zod'
import type { Outcome } from '../foundation/outcome.ts'

export interface Message {
  role: 'system' | 'user' | 'assistant'
  content: string
}

interface Call {
  /** Whose data this is. Replies are shared within an owner, and erased with them. */
  owner: string
  /** A short name for reports and plans: "response", "judge". Not part of the call's identity. */
  purpose: string
  model: string
}

export interface TextCall extends Call {
  messages: Message[]
  seed: number
  temperature: number
  maxTokens: number
  /** Turns the model's thinking on, and adds this many tokens to `maxTokens`. Servers have one cap for both parts. */
  thinkingTokens?: number
  /** Raise it for a deliberate repeat, which is then a new call. Default 0. It leaves the seed as it is. */
  attempt?: number
  /** Sees each reply that the call uses, live or stored: for a structured call, one per try. */
  onReply?(reply: Reply): void
  /**
   * Asked for only if the call is live: the prompt so far of another role that this model plays in turn. A server with
   * two slots reads it at the same time, and so gives each role a slot of its own, which keeps its prefix from then on.
   * A call with a schema cannot do this: the server starts it late, when the other prompt may have left its slot again.
   */
  otherRole?(): Message[] | undefined
}

/** What a person's chat app may set. Each replaces the lab's usual value. */
export interface Sampling {
  top_p?: number
  presence_penalty?: number
  frequency_penalty?: number
  stop?: string[]
}

/** A turn of a person's own conversation. It is neither stored nor answered from the store. */
export interface ChatCall extends Pick<TextCall, 'model' | 'messages' | 'seed' | 'temperature' | 'maxTokens'> {
  /** A JSON Schema for the reply. */
  format?: object
  sampling?: Sampling
  /** Gets the reply piece by piece, as it is written. */
  onText?(piece: string): void
  /** Stops the server's work on this call alone. */
  signal?: AbortSignal
}

export type ChatReply = Pick<Reply, 'text' | 'finish' | 'promptTokens' | 'replyTokens'>

/** A question that is answered with one token. Nothing is sampled. */
export interface LabelCall extends Call, Pick<TextCall, 'messages' | 'onReply'> {
  /** The allowed answers, each of which must be one token. */
  labels: readonly string[]
}

export interface EmbedCall extends Call {
  texts: string[]
  /** Whether they are users' requests, which some embedders want an instruction before. */
  areQueries?: boolean
}

export interface Reply {
  text: string
  finish: 'stop' | 'length' | 'repetition'
  promptTokens: number
  replyTokens: number
  /** The server's time when the call was live, also for a reply that now comes from the store. */
  milliseconds: number
  promptMilliseconds: number
  replyMilliseconds: number
}

export interface EndpointAddress {
  /** The part before /chat/completions. */
  endpoint: string
  apiKeyVariable?: string
}

export type EndpointReply = Pick<Reply, 'text' | 'finish'>

/** The user's own assistant behind an OpenAI-compatible API. */
export interface Endpoint {
  /** Sent once, and never stored. Throws a LostRequest if it is unknown whether the request arrived. */
  chat(body: object, headers: Record<string, string>): Promise<Outcome<EndpointReply>>
}

export interface ModelInfo {
  name: string
  digest: string
  serverVersion: string
  /** The window that calls really get: the requested one, capped at the model's trained length. */
  contextTokens: number
  embeds: boolean
  /** What an embedder gets before each query. */
  queryPrefix?: string
}

export type PinnedModel = Pick<ModelInfo, 'digest' | 'serverVersion' | 'contextTokens' | 'queryPrefix'>

export interface CallCounts {
  /** Answered by a server. A batch of embeddings is one call. */
  live: number
  stored: number
  /** Wall time during which at least one model request was with a server. Digest checks count as our own time. */
  liveMilliseconds: number
}

/**
 * The only way to a model. A call's own failure is an Outcome, stored like a reply. A server that is down, or a model
 * that has changed, throws an Interruption. An unknown or cloud-backed model throws an InputError.
 */
export interface Gateway {
  describe(model: string): Promise<ModelInfo>
  generate(call: TextCall): Promise<Outcome<Reply>>
  /** Validated against the schema, with bounded retries. The prompt must describe the fields. */
  structured<Value>(call: TextCall, schema: ZodType<Value>): Promise<Outcome<Value>>
  /** Each label's probability as the reply's first token, normalised over the labels. A server that gives none is an InputError. */
  probabilities(call: LabelCall): Promise<Outcome<number[]>>
  /** Once some text has been passed on, a server's fault is an Interruption, and is not tried again. */
  chat(call: ChatCall): Promise<Outcome<ChatReply>>
  /** Unit vectors, one per text. Long texts are embedded in chunks and averaged. Throws a RefusedText. */
  embed(call: EmbedCall): Promise<Float32Array[]>
  /** Sends nothing yet. A host that is not listed, or a key that is not set, is an InputError. */
  endpoint(address: EndpointAddress): Endpoint
  /** How many requests the servers that hold this model take at once. */
  parallelism(model: string): Promise<number>
  /** How many prompts each of those servers is known to keep in its cache, at least. */
  slots(model: string): Promise<number>
  /** Names each server that did not answer when a model was looked for. */
  warnings(): string[]
  counts(): CallCounts
}

/** One line of a plan: the calls of one purpose that a run would make. Token figures are totals over all `calls`. */
export interface Workload {
  purpose: string
  model: string
  kind: 'generate' | 'embed'
  calls: number
  /** How many of the calls the store is expected to answer. */
  stored: number
  promptTokens: number
  /** The prompt tokens beyond the prefix that the server is expected to have cached. */
  freshPromptTokens: number
  /** The prompt tokens that the server has yet to read, once the store has answered its calls. */
  unreadPromptTokens: number
  /** Whether the replies follow a schema, which makes each token slower. */
  structured: boolean
  replyTokens: number
  /** Calls whose prompt and reply are expected to exceed the model's window. */
  overflows: number
}
