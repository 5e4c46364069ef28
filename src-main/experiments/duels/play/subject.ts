import { prompt } from '../../../foundation/prompts.ts'
import { seedFor } from '../../../foundation/random.ts'
import { unit as normalised } from '../../../foundation/vectors.ts'
import { unlessRefused } from '../../../models/refused-text.ts'
import type { Gateway } from '../../../models/types.ts'
import { buildPool } from '../../../personas/pool.ts'
import type { Database } from '../../../store/database.ts'
import {
  countResponses,
  findPool,
  findSubject,
  naivePersona,
  saveResponses,
  saveSubject,
  type StoredPool,
  type Subject,
} from '../../../store/subjects.ts'
import { isWritten } from '../sources.ts'
import type { TrialGroup } from './trial-groups.ts'

/** The group's user with pool, embeddings and references, built once and then frozen in the store. */
export async function prepareSubject(
  db: Database,
  gateway: Gateway,
  group: TrialGroup,
  onPersona?: () => void,
): Promise<Subject> {
  const subject = findSubject(db, group.subjectId) ?? (await buildSubject(db, gateway, group, onPersona))
  subject.queries.forEach(({ responseSet }, index) => {
    const recorded = group.user.recorded?.queries[index]
    if (!recorded || countResponses(db, responseSet) > 0) return
    const texts: [number, string | null][] = [[naivePersona, recorded.naive], ...recorded.responses.entries()]
    saveResponses(
      db,
      subject.pool.id,
      responseSet,
      new Map(texts.filter((entry): entry is [number, string] => entry[1] !== null)),
    )
  })
  return subject
}

async function buildSubject(
  db: Database,
  gateway: Gateway,
  group: TrialGroup,
  onPersona?: () => void,
): Promise<Subject> {
  const { user, owner } = group
  const pool =
    findPool(db, group.poolId) ??
    (user.recorded ? await recordedPool(gateway, group) : await livePool(gateway, group, onPersona))
  const inputs = user.queries.map(({ input }, index) => ({
    text: input,
    embedding: user.recorded?.queries[index].embedding,
  }))
  const embeddings = await Promise.all(
    inputs.map((input) => unlessRefused(embedded(gateway, group, pool.owner, [input], true))),
  )
  const references = await Promise.all(user.queries.map((_, index) => referenceFor(gateway, group, index)))
  const queries = user.queries.map(({ input, target }, index) => ({
    input,
    embedding: embeddings[index].status === 'ok' ? embeddings[index].value[0] : new Float32Array(),
    reference: embeddings[index].status === 'ok' ? references[index] : null,
    referenceSource: isWritten(target) ? ('model-written' as const) : ('data' as const),
    responseSet: group.responseSets[index],
  }))
  const subject = { id: group.subjectId, owner, name: user.id, pool, history: user.history, queries }
  saveSubject(db, subject)
  return subject
}

async function livePool(gateway: Gateway, group: TrialGroup, onPersona?: () => void): Promise<StoredPool> {
  const { owner, condition } = group
  const models = { generator: condition.models.generator!, embedder: condition.models.embedder! }
  const request = { ...condition.personas, own: condition.ownPool, owner, history: group.user.history, models }
  const outcome = await unlessRefused(buildPool(gateway, request, onPersona))
  const built = outcome.status === 'ok' ? outcome.value : outcome
  return built.status === 'ok'
    ? { ...built.value, id: group.poolId, owner, cause: null }
    : { personas: [], keywords: [], id: group.poolId, owner, cause: built.cause }
}

async function recordedPool(gateway: Gateway, group: TrialGroup): Promise<StoredPool> {
  const { pool, poolHash } = group.user.recorded!
  const owner = `bank:${poolHash}`
  const embeddings = await unlessRefused(embedded(gateway, group, owner, pool.personas))
  if (embeddings.status === 'failed')
    return { id: group.poolId, owner, cause: embeddings.cause, keywords: [], personas: [] }
  const personas = pool.personas.map(({ text }, index) => ({ text, embedding: embeddings.value[index] }))
  return { id: group.poolId, owner, cause: null, keywords: [], personas }
}

/** A bank's own embeddings where it has them. */
async function embedded(
  gateway: Gateway,
  group: TrialGroup,
  owner: string,
  items: { text: string; embedding?: number[] }[],
  areQueries = false,
): Promise<Float32Array[]> {
  if (items.every(({ embedding }) => embedding)) return items.map(({ embedding }) => normalised(embedding!))
  const texts = items.map(({ text }) => text)
  return gateway.embed({ owner, purpose: 'embedding', model: group.condition.models.embedder!, texts, areQueries })
}

/** Null if the model that had to write it failed. This is the only prompt that holds a hidden preference. */
export async function referenceFor(gateway: Gateway, group: TrialGroup, query: number): Promise<string | null> {
  const { input, target } = group.user.queries[query]
  if (target.kind === 'reference') return target.text
  const content = prompt('responses/reference', { task: group.source.task, preference: target.text, input })
  const outcome = await gateway.generate({
    owner: group.owner,
    purpose: 'reference',
    model: group.condition.models.reference!,
    messages: [{ role: 'user', content }],
    seed: seedFor('reference', group.owner, input),
    temperature: 0,
    maxTokens: group.source.responseTokens,
  })
  return outcome.status === 'ok' ? outcome.value.text.trim() : null
}
