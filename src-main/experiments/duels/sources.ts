import { basename } from 'node:path'
import type { Tokenizer } from '../../metrics/rouge/rouge.ts'
import { tokenizerFor } from '../../metrics/rouge/tokenizer-choice.ts'
import { failureNotes, readBank } from '../../datasets/bank.ts'
import type { DataEntry } from '../../datasets/entry.ts'
import { hashData } from '../../datasets/fingerprint.ts'
import { readDataset } from '../../datasets/read.ts'
import { withoutRepeats, type UserList } from '../../datasets/repeated-users.ts'
import type { BankPool, Dataset, DatasetUser, Target } from '../../datasets/types.ts'
import { counted } from '../../figures/format.ts'
import { InputError } from '../../foundation/errors.ts'
import { fieldError } from '../../foundation/field-errors.ts'
import { hashOf } from '../../foundation/hash.ts'
import { wordsOf } from '../../foundation/words.ts'
import type { DuelsSpec } from './spec.ts'
import { sweptValues } from './sweep.ts'

export interface SourceUser extends DatasetUser {
  /** Banks only: the user's pool, the hash of its content, and each query's entry in it. */
  recorded?: { pool: BankPool; poolHash: string; queries: BankPool['queries'] }
}

/** One entry of a spec's `data`, read and sampled. */
export interface Source extends Omit<Dataset, 'users' | 'totals' | 'decision'> {
  name: string
  /** Of its bytes. */
  hash: string
  users: SourceUser[]
  tokenizer: Tokenizer
  /** Every skip, note and doubt, for the plan, the run and its reports. */
  warnings: string[]
  /** A bank's own account of where it comes from. */
  credit?: string
}

/** Whether the reference is a model's, written now or when a bank was recorded. */
export function isWritten(target: Target): boolean {
  return target.kind === 'preference' || target.modelWritten === true
}

export async function loadSources(spec: DuelsSpec): Promise<Source[]> {
  const sources: Source[] = []
  const earlier: UserList[] = []
  for (const entry of spec.data) {
    const path = entry.file ?? entry.bank!
    const read = entry.bank === undefined ? await fileSource(entry) : await bankSource(entry, spec)
    const hash = await hashData(path)
    const taken = (name: string): boolean => sources.some((source) => source.name === name)
    const name = entry.name ?? (taken(read.name) ? `${read.name} (${sources.length + 1})` : read.name)
    if (taken(name))
      throw fieldError(
        `data.${sources.length}.name`,
        'Another data set has this name.',
        `data: two data sets are called "${name}". Give one its own "name".`,
      )

    const sampled = read.users
    const distinct = withoutRepeats({ name: path, format: read.format, hash, users: sampled }, earlier)
    earlier.push({ name, format: read.format, hash, users: distinct.users })
    const users = distinct.users.map((user) => withFirstQueries(user, entry.queries))
    const references = users.flatMap((user) => user.queries.map(({ target }) => target.text))
    const wordless = references.filter((text) => wordsOf(text).length === 0).length
    if (wordless === references.length)
      throw new InputError(`${path}: no reference has a word in it, so nothing can be scored.`)
    const { tokenizer, forAccents, warning } = tokenizerFor(references, spec.tokenizer, name)

    const remarks = [
      ...read.skipped.map(
        ({ reason, count, first }) => `${counted(count, 'row')} skipped: ${reason} (first: ${first}).`,
      ),
      ...read.notes,
      ...distinct.notes,
    ]
    const warnings = [
      warning,
      entry.users !== undefined &&
        sampled.length < entry.users &&
        `${name} has only ${sampled.length} usable users, not the ${entry.users} asked for.`,
      wordless > 0 &&
        `${name}: no word is in ${wordless} of ${references.length} references. Every method scores 0 there, as in rouge-score.`,
      ...remarks.map((remark) => `${name}: ${remark}`),
    ].filter((each) => typeof each === 'string')
    sources.push({
      ...read,
      name,
      hash,
      revised: read.revised || forAccents || users.length < sampled.length,
      users,
      task: entry.task ?? read.task,
      responseTokens: spec.responses.tokens ?? read.responseTokens,
      tokenizer,
      warnings,
    })
  }
  return sources
}

function withFirstQueries(user: SourceUser, most?: number): SourceUser {
  return {
    ...user,
    queries: user.queries.slice(0, most),
    recorded: user.recorded && { ...user.recorded, queries: user.recorded.queries.slice(0, most) },
  }
}

type ReadSource = Omit<Source, 'hash' | 'tokenizer' | 'warnings'>

async function fileSource({ file, users, seed, columns, encoding, sheet }: DataEntry): Promise<ReadSource> {
  const dataset = await readDataset(file!, { users, seed, columns, encoding, sheet })
  // These places go into reports and run files, which name no folder.
  const skipped = dataset.skipped.map((each) => ({ ...each, first: basename(each.first) }))
  return { ...dataset, skipped, name: dataset.format }
}

async function bankSource(entry: DataEntry, spec: DuelsSpec): Promise<ReadSource> {
  const bank = await readBank(entry.bank!)
  const embedded = bank.pools.every((pool) => [...pool.personas, ...pool.queries].every(({ embedding }) => embedding))
  const swept = sweptValues(spec.sweep, 'models.embedder')
  if (!embedded && !spec.models.embedder && !swept?.every(Boolean)) {
    throw fieldError(
      'models.embedder',
      'The bank has no embeddings, so choose a model.',
      `${entry.bank} has no embeddings. Name an embedding model in the spec, under models.embedder.`,
    )
  }
  if (embedded && swept) {
    throw fieldError(
      'sweep.models.embedder',
      'The bank has its own embeddings, so this would change nothing. Leave it empty.',
      `${entry.bank} has its own embeddings, so a sweep over embedders would change no method. Remove sweep.models.embedder.`,
    )
  }
  const pools = new Map(bank.pools.map((pool) => [pool.id, { pool, poolHash: hashOf(pool) }]))
  const users = bank.users.slice(0, entry.users).map(({ id, history, pool: poolId, queries: asked }): SourceUser => {
    const { pool, poolHash } = pools.get(poolId)!
    const queries = asked.map(({ query }) => pool.queries.find((candidate) => candidate.id === query)!)
    return {
      id,
      history,
      queries: asked.map(({ reference, modelWritten }, index) => ({
        input: queries[index].input,
        target: { kind: 'reference', text: reference, modelWritten },
      })),
      recorded: { pool, poolHash, queries },
    }
  })
  return {
    name: bank.name,
    format: bank.format,
    credit: bank.source,
    task: '',
    responseTokens: 0,
    skipped: [],
    notes: failureNotes([...new Set(users.flatMap((user) => user.recorded!.queries))]),
    revised: false,
    users,
  }
}
