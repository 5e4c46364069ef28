import { sum } from 'd3'
import { z } from 'zod'
import { InputError } from '../foundation/errors.ts'
import { limits } from '../foundation/limits.ts'
import { readJson } from '../foundation/text-file.ts'
import type { Bank, BankPool } from './types.ts'
import { validateData } from './validate.ts'

export const bankFormat = 'persona-lab-bank'

const id = z.union([z.string().min(1), z.int().transform(String)])
const embedding = z
  .array(z.number())
  .min(1)
  .nullish()
  .transform((values) => values ?? undefined)

const bankSchema = z.object({
  format: z.literal(bankFormat),
  version: z.literal(1),
  name: z.string(),
  source: z.string(),
  pools: z
    .array(
      z.object({
        id,
        personas: z.array(z.object({ id, text: z.string(), embedding })).min(2, 'a duel needs two personas or more.'),
        queries: z.array(
          z.object({
            id,
            input: z.string(),
            embedding,
            naive: z.string().nullable(),
            responses: z.array(z.string().nullable()),
          }),
        ),
      }),
    )
    .min(1, 'give at least one pool.'),
  users: z
    .array(
      z.object({
        id,
        pool: id,
        history: z.array(z.object({ input: z.string(), output: z.string() })),
        queries: z
          .array(z.object({ query: id, reference: z.string(), modelWritten: z.boolean().optional() }))
          .min(1, 'give at least one query.'),
      }),
    )
    .min(1, 'give at least one user.'),
})

const checkedBank = z.custom<Bank>().superRefine((bank, context) => {
  for (const [path, message] of contradictions(bank)) context.addIssue({ code: 'custom', path, message })
})

export async function readBank(path: string): Promise<Bank> {
  const notJson = (cause: string): string => `is not a response bank, which is one JSON document: ${cause}`
  const value = readJson(path, limits.bankBytes, notJson) as { format?: unknown; version?: unknown } | null
  if (value?.format !== bankFormat) {
    throw new InputError(
      `${path} is not a response bank: it lacks "format": "${bankFormat}". If it is a data set, name it as data.file.`,
    )
  }
  if (typeof value.version === 'number' && value.version > 1) {
    throw new InputError(`${path} is a version ${value.version} bank, and this Persona Lab reads version 1. Update it.`)
  }
  return validateData(checkedBank, validateData(bankSchema, value, path), path)
}

/** Says how many of these queries' responses are missing, if any are. */
export function failureNotes(queries: BankPool['queries']): string[] {
  const failed = sum(queries, ({ naive, responses }) => [naive, ...responses].filter((text) => text === null).length)
  return failed > 0 ? [`Responses whose generation failed: ${failed}`] : []
}

type Problem = [path: (string | number)[], message: string]

function* contradictions(bank: Bank): Generator<Problem> {
  yield* repeats(bank.pools, 'id', ['pools'])
  yield* repeats(bank.users, 'id', ['users'])
  for (const [index, pool] of bank.pools.entries()) yield* poolContradictions(pool, ['pools', index])
  const queryIds = new Map(bank.pools.map((pool) => [pool.id, new Set(pool.queries.map((query) => query.id))]))
  for (const [index, user] of bank.users.entries()) {
    const known = queryIds.get(user.pool)
    if (!known) {
      yield [['users', index, 'pool'], `no pool has the id "${user.pool}".`]
      continue
    }
    yield* repeats(user.queries, 'query', ['users', index, 'queries'])
    for (const [place, { query }] of user.queries.entries()) {
      if (known.has(query)) continue
      yield [['users', index, 'queries', place, 'query'], `pool "${user.pool}" has no query "${query}".`]
    }
  }
}

function* poolContradictions(pool: BankPool, at: Problem[0]): Generator<Problem> {
  for (const [index, { responses }] of pool.queries.entries()) {
    if (responses.length === pool.personas.length) continue
    const message = `${responses.length} responses for ${pool.personas.length} personas. Give one each, or null where one failed.`
    yield [[...at, 'queries', index, 'responses'], message]
  }
  const size = [...pool.personas, ...pool.queries].find((item) => item.embedding)?.embedding?.length
  for (const list of ['personas', 'queries'] as const) {
    const items: { id: string; embedding?: number[] }[] = pool[list]
    yield* repeats(items, 'id', [...at, list])
    const embedded = items.some((item) => item.embedding)
    for (const [index, item] of items.entries()) {
      if (!embedded || item.embedding?.length === size) continue
      const message = item.embedding
        ? `${item.embedding.length} numbers, where the pool's first embedding has ${size}. Use one embedder for a pool.`
        : `missing, though other ${list} of this pool have one. Give all or none.`
      yield [[...at, list, index, 'embedding'], message]
    }
  }
}

function* repeats<Key extends string>(items: Record<Key, string>[], key: Key, at: Problem[0]): Generator<Problem> {
  const seen = new Set<string>()
  for (const [index, item] of items.entries()) {
    if (seen.has(item[key])) yield [[...at, index, key], `"${item[key]}" is used twice. Each must be different.`]
    seen.add(item[key])
  }
}
