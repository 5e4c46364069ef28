import type { Connection } from '../http.ts'
import type { Message, Reply, Sampling } from '../types.ts'

export interface ListedModel {
  name: string
  /** Equal on two servers that can stand in for each other. */
  digest: string
  /** Another digest that a run may have pinned this very model by. */
  formerDigest?: string
  bytes: number | null
  /** The server would forward calls to another host. */
  cloud: boolean
}

export interface ModelTraits {
  serverVersion: string
  /** The longest window that this server can give the model. Null if it does not say. */
  longestContext: number | null
  generates: boolean
  embeds: boolean
  /** Whether the model's digest may change when the server first loads it. */
  repacks?: boolean
}

export interface TextRequest {
  messages: Message[]
  seed: number
  temperature: number
  maxTokens: number
  contextTokens: number
  /** A JSON Schema for the reply. */
  format?: object
  /** Asks for the likeliest first tokens too. */
  firstTokens?: true
  think?: true
  sampling?: Sampling
  /** Has the reply streamed, and gets each piece of it. */
  onText?(piece: string): void
}

export type TokenChance = [token: string, logprob: number]

export interface Completion extends Pick<Reply, 'text' | 'finish'> {
  /** Likeliest first. */
  firstTokens?: TokenChance[]
  /** Whether the server sent reasoning apart from the text. */
  reasoned?: boolean
}

interface EmbedRequest {
  texts: string[]
  contextTokens: number
}

/** Figures that the server does not report are left out. */
export type Usage = Partial<Omit<Reply, 'text' | 'finish'>>

/** A request's exact body, which the store keeps, and the way to send it. */
export interface PreparedRequest<Result> {
  body: object
  send(connection: Connection): Promise<Result & Usage>
}

/** One model on one server. */
export interface ServedModel extends ModelTraits {
  generate(request: TextRequest): PreparedRequest<Completion>
  embed(request: EmbedRequest): PreparedRequest<{ vectors: number[][] }>
}

/** A protocol. Any error but an InputError counts as the server's fault, and is retried. */
export interface Provider {
  /** What the window calls it. */
  title: string
  /** How many requests a server gets at once, unless the server list says otherwise. */
  parallel: number
  isSameName(a: string, b: string): boolean
  version(connection: Connection): Promise<string>
  list(connection: Connection): Promise<ListedModel[]>
  open(connection: Connection, model: string): Promise<ServedModel>
}
