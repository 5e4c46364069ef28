import { perOwner } from '../foundation/cache.ts'
import { InputError } from '../foundation/errors.ts'
import { hashOf } from '../foundation/hash.ts'
import { unit } from '../foundation/vectors.ts'
import { embeddingLength, findCall, findEmbedding, saveEmbeddings, type CallRecord } from '../store/calls.ts'
import { announce, underWay, type Channel } from './channel.ts'
import { chunksOf, split } from './chunks.ts'
import { RefusedText } from './refused-text.ts'
import type { LoadBalancer } from './load-balancer.ts'
import { estimateTokens, harmlessText, shortfallOf } from './tokens.ts'
import type { EmbedCall } from './types.ts'

const batchSize = 32

/** Servers return no vector for an empty text. */
const blankStandIn = '(empty)'

interface Batch {
  /** By key. */
  texts: Map<string, string>
  stored: Promise<void>
}

/** A piece's vector, or the call in which it was refused. */
type Embedded = ArrayLike<number> | CallRecord

const isRefusal = (piece: Embedded): piece is CallRecord => 'cause' in piece

/** The length of each model's vectors, known before any is stored. */
const lengths = new WeakMap<LoadBalancer, number>()

const openBatches = perOwner<Channel, Map<string, Batch>>(() => new Map())

export async function embed(channel: Channel, given: EmbedCall): Promise<Float32Array[]> {
  if (given.texts.length === 0) return []
  const { digest, contextTokens, queryPrefix = '' } = await channel.identify(given.model)
  const call = given.areQueries ? { ...given, texts: given.texts.map((text) => queryPrefix + text) } : given
  const keys = call.texts.map((text) => hashOf('embed', call.owner, digest, contextTokens, text))
  channel.onUse(keys)
  channel.forget?.(keys)
  for (let isLive = false; ;) {
    channel.signal.throwIfAborted()
    const vectors = keys.map((key) => findEmbedding(channel.db, key))
    if (vectors.every((vector) => vector !== undefined)) {
      if (!isLive) channel.counts.stored++
      return vectors
    }
    const refusal = keys.map((key, index) => (vectors[index] ? undefined : findCall(channel.db, key))).find(Boolean)
    if (refusal)
      throw new RefusedText(
        `"${call.model}" refused to embed a text (${refusal.detail}). Change that text, or the embedder.`,
      )
    const awaited = keys.flatMap((key, index) => {
      if (vectors[index]) return []
      const flight = underWay(channel, key)
      isLive ||= !flight
      return flight ?? announce(channel, [key], enlist(channel, call, key, call.texts[index]))
    })
    await Promise.all(awaited)
  }
}

/** Texts that one owner's callers ask for at the same moment travel together. */
function enlist(channel: Channel, call: EmbedCall, key: string, text: string): Promise<void> {
  const open = openBatches(channel)
  const kind = JSON.stringify([call.owner, call.model, call.purpose])
  let batch = open.get(kind)
  if (!batch || batch.texts.size === batchSize) {
    const texts = new Map<string, string>()
    const stored = channel
      .balancer(call.model)
      .finally(() => close())
      .then((balancer) => embedBatch(channel, balancer, call, texts))
    const close = (): void => void (open.get(kind)?.texts === texts && open.delete(kind))
    open.set(kind, (batch = { texts, stored }))
  }
  batch.texts.set(key, text)
  return batch.stored
}

async function embedBatch(
  channel: Channel,
  balancer: LoadBalancer,
  call: EmbedCall,
  texts: Map<string, string>,
): Promise<void> {
  if (!balancer.info.embeds) {
    throw new InputError(`"${call.model}" is not an embedding model. "persona-lab setup" gets one that is.`)
  }
  const records: CallRecord[] = []

  // The server does not say which text it objects to, so a batch is halved, and then a text that is too long.
  async function vectorsOf(pieces: string[]): Promise<Embedded[]> {
    const sent = pieces.length <= 4 * batchSize ? await request(channel, balancer, call, pieces) : undefined
    if (sent?.record.cause === 'refused') {
      if (pieces.length === 1) return [sent.record]
    } else if (sent) records.push(sent.record)
    if (sent?.vectors) return sent.vectors
    if (pieces.length > 1) {
      const half = Math.ceil(pieces.length / 2)
      return [...(await vectorsOf(pieces.slice(0, half))), ...(await vectorsOf(pieces.slice(half)))]
    }
    const halves = split(pieces[0], 2)
    if (halves.length < 2)
      throw new InputError(`"${call.model}" refuses even one character as too long. Check its server.`)
    return [joined(await vectorsOf(halves), halves)]
  }

  // Half the window leaves room for the estimate's error.
  const chunked = [...texts.values()].map((text) =>
    chunksOf(text.trim() || blankStandIn, balancer.info.contextTokens / 2),
  )
  const all = await vectorsOf(chunked.flat())
  const vectors = new Map<string, Float32Array>()
  for (const [index, key] of [...texts.keys()].entries()) {
    const whole = joined(all.splice(0, chunked[index].length), chunked[index])
    // A refusal is stored under its text's own key, where `embed` finds it.
    if (whole instanceof Float32Array) vectors.set(key, whole)
    else records.push({ ...whole, key })
  }
  channel.onUse(records.map(({ key }) => key))
  saveEmbeddings(channel.db, call.owner, vectors, records)
}

/** No vectors if the server refuses a text, or finds one too long. */
async function request(
  channel: Channel,
  balancer: LoadBalancer,
  { owner, purpose, model }: EmbedCall,
  texts: string[],
): Promise<{ record: CallRecord; vectors?: number[][] }> {
  const { digest, contextTokens } = balancer.info
  const tokens = estimateTokens(texts.join(' '))
  const { result, wallMilliseconds, sent } = await balancer.run({
    prompt: '',
    deadlineSeconds: 300 + tokens / 10,
    probe: (served) => served.embed({ texts: [harmlessText], contextTokens }),
    exchange(served) {
      const { body, send } = served.embed({ texts, contextTokens })
      return { body, send: async (connection) => checked(channel, balancer, await send(connection), texts.length) }
    },
  })
  channel.counts.live++
  const answer = 'answer' in result ? result.answer : undefined
  const milliseconds = answer?.milliseconds ?? wallMilliseconds
  const overflow = 'overflow' in result ? result.overflow : shortfallOf(texts.join(' '), answer?.promptTokens)
  const vectors = overflow ? undefined : answer?.vectors
  const record: CallRecord = {
    ...sent,
    key: hashOf('embed batch', owner, digest, contextTokens, texts),
    owner,
    purpose,
    kind: 'embed',
    model,
    digest,
    seed: null,
    attempt: 0,
    items: texts.length,
    cause: vectors ? null : overflow ? 'context-overflow' : 'refused',
    detail: 'refused' in result ? result.refused : (overflow ?? null),
    reply: vectors ? JSON.stringify({ length: vectors[0].length }) : null,
    finish: null,
    promptTokens: answer?.promptTokens ?? tokens,
    replyTokens: 0,
    milliseconds,
    promptMilliseconds: milliseconds,
    replyMilliseconds: 0,
  }
  return { record, vectors }
}

/** Thrown as a fault of the server, so that nothing is stored and the batch is asked for again. */
function checked<Result extends { vectors: number[][] }>(
  { db }: Channel,
  balancer: LoadBalancer,
  answer: Result,
  expected: number,
): Result {
  const { vectors } = answer
  const isSound = (vector: number[]): boolean =>
    vector.length === vectors[0].length && vector.some((value) => Math.fround(value) !== 0)
  if (vectors.length !== expected || !vectors.every(isSound)) throw new Error('sent missing, empty or uneven vectors')
  if (!vectors.every((vector) => vector.every((value) => Number.isFinite(Math.fround(value)))))
    throw new Error('sent vectors with numbers too large to be an embedding')
  const { length } = vectors[0]
  const usual = lengths.get(balancer) ?? embeddingLength(db, balancer.info) ?? length
  lengths.set(balancer, usual)
  if (length !== usual)
    throw new Error(`sent vectors of ${length} numbers, where this model's earlier ones have ${usual}`)
  return answer
}

/** The mean of a text's pieces, weighted by their lengths. */
function joined(pieces: Embedded[], texts: string[]): Float32Array | CallRecord {
  const refusal = pieces.find(isRefusal)
  if (refusal) return refusal
  const vectors = pieces as ArrayLike<number>[]
  const sum = new Float64Array(vectors[0].length)
  for (const [index, vector] of vectors.entries()) {
    unit(vector).forEach((value, axis) => (sum[axis] += value * texts[index].length))
  }
  return unit(sum)
}
