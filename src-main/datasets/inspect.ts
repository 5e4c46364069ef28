import { normalize } from 'node:path'
import { sum } from 'd3'
import { bankFormat, readBank } from './bank.ts'
import { isBank } from './detect.ts'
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

export async function inspectData(path: string, signal?: AbortSignal): Promise<Inspection> {
  if (await namesBank(path)) return inspectBank(path)
  const { format, totals, skipped, notes, users } = await readDataset(path, { users: previewed, signal })
  return {
    file: path,
    format,
    ...totals,
    skipped: sum(skipped, ({ count }) => count),
    reasons: skipped,
    notes,
    bank: false,
    preview: users.map(({ id, history, queries }) =>
      preview(
        id,
        history,
        queries.map(({ input }) => input),
      ),
    ),
  }
}

async function namesBank(path: string): Promise<boolean> {
  const [first] = await dataFiles(path)
  return first.path === normalize(path) && isBank(path)
}

async function inspectBank(path: string): Promise<Inspection> {
  const { pools, users } = await readBank(path)
  const responses = pools.flatMap((pool) => pool.queries.flatMap((query) => [query.naive, ...query.responses]))
  const failed = responses.filter((response) => response === null).length
  const embedded = pools.every((pool) => [...pool.personas, ...pool.queries].every((item) => item.embedding))
  return {
    file: path,
    format: bankFormat,
    users: users.length,
    queries: sum(users, (user) => user.queries.length),
    skipped: 0,
    reasons: [],
    notes: [
      ...(failed > 0 ? [`Responses whose generation failed: ${failed}`] : []),
      ...(embedded ? [] : ['The bank lacks embeddings, so a run on it needs an embedder.']),
    ],
    bank: true,
    preview: users.slice(0, previewed).map((user) => {
      const inputs = new Map(pools.find(({ id }) => id === user.pool)!.queries.map(({ id, input }) => [id, input]))
      return preview(
        user.id,
        user.history,
        user.queries.map(({ query }) => inputs.get(query)!),
      )
    }),
  }
}

function preview(id: string, history: HistoryEntry[], queries: string[]): UserPreview {
  return {
    id,
    historyCount: history.length,
    queryCount: queries.length,
    history: history.slice(0, previewed).map(({ input, output }) => ({ input: short(input), output: short(output) })),
    queries: queries.slice(0, previewed).map(short),
  }
}

function short(text: string): string {
  return text.length > previewLength ? `${text.slice(0, previewLength).replace(/\p{Surrogate}$/u, '')}…` : text
}
