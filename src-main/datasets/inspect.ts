import { normalize } from 'node:path'
import { sum } from 'd3'
import { bankFormat, failureNotes, readBank } from './bank.ts'
import { tableRoles } from './columns.ts'
import { Undecided, type Columns, type Decision } from './decision.ts'
import { detect, isBank } from './detect.ts'
import type { ReadingChoices } from './entry.ts'
import { dataFiles } from './files.ts'
import { readDataset } from './read.ts'
import type { HistoryEntry, Skipped } from './types.ts'

interface UserPreview {
  id: string
  historyCount: number
  queryCount: number
  /** The first few, shortened. */
  history: HistoryEntry[]
  /** The first few, shortened, without their references. */
  queries: string[]
}

export interface Inspection {
  file: string
  format: string
  /** The kind of file, in words. */
  container: string
  /** The column that has each role. A published layout has fixed fields, and none here. */
  columns: Columns
  /** The columns that have no role, where others have one. */
  otherColumns: string[]
  users: number
  queries: number
  /** Rows. */
  skipped: number
  reasons: Skipped[]
  notes: string[]
  bank: boolean
  preview: UserPreview[]
}

const previewed = 3
const previewLength = 240

export async function inspectData(
  path: string,
  choices: ReadingChoices = {},
  signal?: AbortSignal,
): Promise<Inspection> {
  if (await namesBank(path)) return inspectBank(path)
  const { format, totals, skipped, notes, users, decision } = await readDataset(path, {
    ...choices,
    users: previewed,
    signal,
  })
  const { container, columns, names } = decision
  const taken = Object.values(columns)
  return {
    file: path,
    format,
    container,
    columns,
    otherColumns: taken.length > 0 ? names.filter((name) => !taken.includes(name)) : [],
    ...totals,
    skipped: sum(skipped, ({ count }) => count),
    reasons: skipped,
    notes,
    bank: false,
    preview: users.map(preview),
  }
}

/** What can be chosen for a data set, also where it cannot be read until something is. Null for a bank. */
export async function decisionFor(path: string, choices: ReadingChoices): Promise<Decision | null> {
  if (await namesBank(path)) return null
  try {
    return (await detect(await dataFiles(path), choices))[0].decision
  } catch (error) {
    if (!(error instanceof Undecided)) throw error
    return { container: '', isText: true, sheets: [], names: [], roles: tableRoles, columns: {}, ...error.known }
  }
}

async function namesBank(path: string): Promise<boolean> {
  const [first] = await dataFiles(path)
  return first.path === normalize(path) && isBank(path)
}

async function inspectBank(path: string): Promise<Inspection> {
  const { pools, users } = await readBank(path)
  const embedded = pools.every((pool) => [...pool.personas, ...pool.queries].every((item) => item.embedding))
  return {
    file: path,
    format: bankFormat,
    container: 'JSON',
    columns: {},
    otherColumns: [],
    users: users.length,
    queries: sum(users, (user) => user.queries.length),
    skipped: 0,
    reasons: [],
    notes: [
      ...failureNotes(pools.flatMap((pool) => pool.queries)),
      ...(embedded ? [] : ['The bank lacks embeddings, so a run on it needs an embedder.']),
    ],
    bank: true,
    preview: users.slice(0, previewed).map((user) => {
      const inputs = new Map(pools.find(({ id }) => id === user.pool)!.queries.map(({ id, input }) => [id, input]))
      return preview({ ...user, queries: user.queries.map(({ query }) => ({ input: inputs.get(query)! })) })
    }),
  }
}

function preview({
  id,
  history,
  queries,
}: {
  id: string
  history: HistoryEntry[]
  queries: { input: string }[]
}): UserPreview {
  return {
    id,
    historyCount: history.length,
    queryCount: queries.length,
    history: history.slice(0, previewed).map(({ input, output }) => ({ input: short(input), output: short(output) })),
    queries: queries.slice(0, previewed).map(({ input }) => short(input)),
  }
}

function short(text: string): string {
  return text.length > previewLength ? `${text.slice(0, previewLength).replace(/\p{Surrogate}$/u, '')}…` : text
}
