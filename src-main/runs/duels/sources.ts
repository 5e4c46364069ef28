import { erasedByCompatibleTokenizer, type Tokenizer } from '../../analysis/rouge.ts'
import { readBank } from '../../datasets/bank.ts'
import type { DataEntry } from '../../datasets/entry.ts'
import { readDataset } from '../../datasets/read.ts'
import type { BankPool, Dataset, DatasetUser, Target } from '../../datasets/types.ts'
import { InputError } from '../../foundation/errors.ts'
import { hashOf } from '../../foundation/hash.ts'
import { wordsOf } from '../../foundation/words.ts'
import type { DuelsSpec } from './spec.ts'

export interface SourceUser extends DatasetUser {
  /** Banks only: the user's pool, the hash of its content, and each query's entry in it. */
  recorded?: { pool: BankPool; poolHash: string; queries: BankPool['queries'] }
}

/** One entry of a spec's `data`, read and sampled. */
export interface Source extends Omit<Dataset, 'users' | 'totals'> {
  name: string
  users: SourceUser[]
  tokenizer: Tokenizer
  warnings: string[]
  /** A bank's own account of where it comes from. */
  credit?: string
}

/** A smaller share of non-Latin references must not cost a data set its comparability with published scores. */
const strayShare = 0.05

/** Whether the reference is a model's, written now or when a bank was recorded. */
export function isWritten(target: Target): boolean {
  return target.kind === 'preference' || target.modelWritten === true
}

export async function loadSources(spec: DuelsSpec): Promise<Source[]> {
  const sources: Source[] = []
  for (const entry of spec.data) {
    const read = entry.bank === undefined ? await fileSource(entry) : await bankSource(entry, spec)
    const users = read.users.map((user) => withFirstQueries(user, entry.queries))
    const references = users.flatMap((user) => user.queries.map(({ target }) => target.text))
    const wordless = references.filter((text) => wordsOf(text).length === 0).length
    if (wordless === references.length)
      throw new InputError(`${entry.file ?? entry.bank}: no reference has a word in it, so nothing can be scored.`)
    const taken = (name: string): boolean => sources.some((source) => source.name === name)
    const name = entry.name ?? (taken(read.name) ? `${read.name} (${sources.length + 1})` : read.name)
    if (taken(name)) throw new InputError(`data: two data sets are called "${name}". Give one its own "name".`)

    const erased = references.filter(erasedByCompatibleTokenizer).length
    const fitting = erased >= strayShare * references.length ? 'unicode' : 'compatible'
    const tokenizer = spec.tokenizer === 'auto' ? fitting : spec.tokenizer
    const warnings = [
      erased > 0 &&
        tokenizer === 'compatible' &&
        `${name}: rouge-score's tokenizer erases non-Latin text, here in ${erased} of ${references.length} references. To score it, set "tokenizer: unicode".`,
      tokenizer === 'unicode' &&
        spec.tokenizer === 'auto' &&
        `${name} has non-Latin references, so its ROUGE uses the Unicode tokenizer and is not comparable with rouge-score's.`,
      entry.users !== undefined &&
        users.length < entry.users &&
        `${name} has only ${users.length} usable users, not the ${entry.users} asked for.`,
      wordless > 0 &&
        `${name}: no word is in ${wordless} of ${references.length} references. Every method scores 0 there, as in rouge-score.`,
      ...read.notes.map((note) => `${name}: ${note}`),
    ].filter((warning) => warning !== false)
    const task = entry.task ?? read.task
    sources.push({
      ...read,
      name,
      users,
      task,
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

type ReadSource = Omit<Source, 'tokenizer' | 'warnings'>

async function fileSource({ file, users, seed }: DataEntry): Promise<ReadSource> {
  const dataset = await readDataset(file!, { users, seed })
  return { ...dataset, name: dataset.format }
}

async function bankSource(entry: DataEntry, spec: DuelsSpec): Promise<ReadSource> {
  const bank = await readBank(entry.bank!)
  const embedded = bank.pools.every((pool) => [...pool.personas, ...pool.queries].every(({ embedding }) => embedding))
  if (!embedded && !spec.models.embedder && !spec.sweep.models?.embedder) {
    throw new InputError(`${entry.bank} has no embeddings. Name an embedding model in the spec, under models.embedder.`)
  }
  if (embedded && spec.sweep.models?.embedder) {
    throw new InputError(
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
    notes: [],
    users,
  }
}
