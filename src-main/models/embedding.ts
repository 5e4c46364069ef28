import { InputError } from '../foundation/errors.ts'
import { hashOf } from '../foundation/hash.ts'
import { unit } from '../foundation/vectors.ts'
import { findEmbedding, saveEmbeddings, type CallRecord } from '../store/calls.ts'
import { announce, underWay, type Channel } from './channel.ts'
import { chunksOf, split } from './chunks.ts'
import type { Team } from './team.ts'
import { estimateTokens } from './tokens.ts'
import type { EmbedCall } from './types.ts'

const batchSize = 32

/** Servers return no vector for an empty text. */
const blankStandIn = '(empty)'

interface Batch {
  /** By key. */
  texts: Map<string, string>
  stored: Promise<void>
}

const openBatches = new WeakMap<Channel, Map<string, Batch>>()

export async function embed(channel: Channel, given: EmbedCall): Promise<Float32Array[]> {
  if (given.texts.length === 0) return []
  const { digest, contextTokens, queryPrefix = '' } = await channel.identify(given.model)
  const call = given.areQueries ? { ...given, texts: given.texts.map((text) => queryPrefix + text) } : given
  const keys = call.texts.map((text) => hashOf('embed', call.owner, digest, contextTokens, text))
  channel.onUse(keys)
  for (let isLive = false; ;) {
    channel.signal.throwIfAborted()
    const vectors = keys.map((key) => findEmbedding(channel.db, key))
    if (vectors.every((vector) => vector !== undefined)) {
      if (!isLive) channel.counts.stored++
      return vectors
    }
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
  if (!openBatches.has(channel)) openBatches.set(channel, new Map())
  const open = openBatches.get(channel)!
  const kind = JSON.stringify([call.owner, call.model, call.purpose])
  let batch = open.get(kind)
  if (!batch || batch.texts.size === batchSize) {
    const texts = new Map<string, string>()
    const stored = channel.team(call.model).then(
      (team) => {
        close()
        return embedBatch(channel, team, call, texts)
      },
      (error: unknown) => {
        close()
        throw error
      },
    )
    const close = (): void => void (open.get(kind)?.texts === texts && open.delete(kind))
    open.set(kind, (batch = { texts, stored }))
  }
  batch.texts.set(key, text)
  return batch.stored
}

async function embedBatch(channel: Channel, team: Team, call: EmbedCall, texts: Map<string, string>): Promise<void> {
  if (!team.info.embeds) {
    throw new InputError(`"${call.model}" is not an embedding model. "persona-lab setup" gets one that is.`)
  }
  const records: CallRecord[] = []

  // The server does not say which text is too long, so a refused batch is halved, and then a refused text.
  async function vectorsOf(pieces: string[]): Promise<ArrayLike<number>[]> {
    const vectors = pieces.length <= 4 * batchSize && (await request(channel, team, call, pieces, records))
    if (vectors) return vectors
    if (pieces.length > 1) {
      const half = Math.ceil(pieces.length / 2)
      return [...(await vectorsOf(pieces.slice(0, half))), ...(await vectorsOf(pieces.slice(half)))]
    }
    const halves = split(pieces[0], 2)
    if (halves.length < 2)
      throw new InputError(`"${call.model}" refuses even one character as too long. Check its server.`)
    return [weightedMean(await vectorsOf(halves), halves)]
  }

  // Half the window leaves room for the estimate's error.
  const chunked = [...texts.values()].map((text) => chunksOf(text.trim() || blankStandIn, team.info.contextTokens / 2))
  const all = await vectorsOf(chunked.flat())
  const means = chunked.map((chunks) => weightedMean(all.splice(0, chunks.length), chunks))
  channel.onUse(records.map(({ key }) => key))
  saveEmbeddings(channel.db, call.owner, new Map([...texts.keys()].map((key, index) => [key, means[index]])), records)
}

/** Undefined if the server finds a text too long. */
async function request(
  channel: Channel,
  team: Team,
  { owner, purpose, model }: EmbedCall,
  texts: string[],
  records: CallRecord[],
): Promise<number[][] | undefined> {
  const { digest, contextTokens } = team.info
  const tokens = estimateTokens(texts.join(' '))
  const { result, wallMilliseconds, ...sent } = await team.run({
    prompt: '',
    deadlineSeconds: 300 + tokens / 10,
    exchange(served) {
      const { body, send } = served.embed({ texts, contextTokens })
      return { body, send: async (connection) => checked(await send(connection), texts.length) }
    },
  })
  channel.counts.live++
  const answer = 'answer' in result ? result.answer : undefined
  const milliseconds = answer?.milliseconds ?? wallMilliseconds
  records.push({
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
    cause: answer ? null : 'context-overflow',
    detail: 'overflow' in result ? result.overflow : null,
    reply: null,
    finish: null,
    promptTokens: answer?.promptTokens ?? tokens,
    replyTokens: 0,
    milliseconds,
    promptMilliseconds: milliseconds,
    replyMilliseconds: 0,
  })
  return answer?.vectors
}

function checked<Answer extends { vectors: number[][] }>(answer: Answer, expected: number): Answer {
  const { vectors } = answer
  const isSound = (vector: number[]): boolean =>
    vector.length === vectors[0].length && vector.some((value) => value !== 0)
  if (vectors.length !== expected || !vectors.every(isSound)) throw new Error('sent missing, empty or uneven vectors')
  return answer
}

function weightedMean(vectors: ArrayLike<number>[], texts: string[]): Float32Array {
  const sum = new Float64Array(vectors[0].length)
  for (const [index, vector] of vectors.entries()) {
    unit(vector).forEach((value, axis) => (sum[axis] += value * texts[index].length))
  }
  return unit(sum)
}
