import { hashOf } from '../../foundation/hash.ts'
import { createSample } from '../sample.ts'
import type { Tally } from '../tally.ts'
import type { DatasetUser, HistoryEntry } from '../types.ts'
import { findColumns, missingColumns } from './columns.ts'
import { textOf } from './fields.ts'
import { distinctiveLength, folded, foldedEntry, reveals } from './leaks.ts'
import type { Layout, Reading, Row } from './types.ts'

type Part = 'history' | 'query'

/** All that is remembered of a row between the two passes. */
interface Stub {
  index: number
  at: string
  digest: string
  part?: Part
}

type FullRow = Required<Stub> & HistoryEntry & { user: string }

const longestHistory = 10

const parts = new Map<string, Part>([
  ...['history', 'train', 'training', 'profile'].map((name) => [name, 'history'] as const),
  ...['query', 'queries', 'test', 'dev', 'val', 'validation', 'eval'].map((name) => [name, 'query'] as const),
])

/** Users' own rows of user, input and output. */
export const table: Layout = {
  format: 'table',
  task: 'table',
  responseTokens: 256,
  matches: (fields) => missingColumns(Object.keys(fields)).length === 0 && !Array.isArray(fields.profile),
  read: readTable,
}

/** A user's rows may lie anywhere, so one pass splits and ranks without the text, and a second fetches it. */
async function readTable(reading: Reading): ReturnType<Layout['read']> {
  const { size, seed, tally } = reading
  const ranking = createSample<Required<Stub>[]>(Infinity, seed)
  const totals = { users: 0, queries: 0 }
  const queriesIn = (stubs: Stub[]): number => stubs.filter((stub) => stub.part === 'query').length
  for (const [id, stubs] of await stubsByUser(reading)) {
    const kept = splitRows(stubs, tally)
    if (kept.length === 0) continue
    totals.users++
    totals.queries += queriesIn(kept)
    ranking.offer(ranking.rank(id), kept)
  }
  const ranked = ranking.items()
  const users: DatasetUser[] = []
  // The text can still rule a user out. The next in rank then take the place, in batches that double to keep passes few.
  for (let batch = size; users.length < size && ranked.length > 0; batch *= 2) {
    for (const rows of await withText(ranked.splice(0, batch), reading)) {
      if (users.length === size) break
      const user = userOf(rows, tally)
      if (user) users.push(user)
      else {
        totals.users--
        totals.queries -= queriesIn(rows)
      }
    }
  }
  return { users, totals }
}

/** Each user's rows, in file order. */
async function withText(users: Required<Stub>[][], { rowsAgain }: Reading): Promise<FullRow[][]> {
  const filled = users.map((): FullRow[] => [])
  const wanted = new Map(users.flatMap((stubs, place) => stubs.map((stub) => [stub.index, { stub, place }] as const)))
  let index = 0
  for await (const row of rowsAgain()) {
    const found = wanted.get(index++)
    if (found) filled[found.place].push({ ...found.stub, ...cellsOf(row) })
  }
  return filled
}

/** Without the history rows that quote a reference, as a mail thread does. Undefined if that leaves no history. */
function userOf(rows: FullRow[], tally: Tally): DatasetUser | undefined {
  const queries = rows.filter((row) => row.part === 'query')
  // A short output, such as a rating, is a repeat only together with its input, and the first pass has dropped those.
  const references = queries.map((row) => folded(row.output)).filter((text) => text.length >= distinctiveLength)
  const history = rows.filter((row) => {
    if (row.part === 'query') return false
    const entry = foldedEntry(row)
    const quotes = references.some((reference) => reveals(entry, reference))
    if (quotes) tally.skip("a history row that quotes a query's output, which would give the reference away", row.at)
    return !quotes
  })
  if (history.length === 0) {
    tally.skip("all of its user's history rows quote a reference", queries[0].at, queries.length)
    return undefined
  }
  return {
    id: rows[0].user,
    history: history.map(({ input, output }) => ({ input, output })),
    queries: queries.map(({ input, output }) => ({ input, target: { kind: 'reference', text: output } })),
  }
}

function cellsOf({ fields, file }: Row): HistoryEntry & { user: string; split: string } {
  const columns = findColumns(Object.keys(fields), file.path)
  const cell = (key: string | undefined): string => (key === undefined ? '' : textOf(fields[key]))
  return {
    // A copy: a slice would keep the whole chunk of the file that it came from in memory.
    user: structuredClone(cell(columns.user).normalize('NFKC').replace(/\s+/g, ' ')),
    input: cell(columns.input),
    output: cell(columns.output),
    split: cell(columns.split).toLowerCase(),
  }
}

async function stubsByUser({ rows, tally }: Reading): Promise<Map<string, Stub[]>> {
  const users = new Map<string, Stub[]>()
  let index = -1
  for await (const row of rows()) {
    index++
    const cells = cellsOf(row)
    const empty = (['user', 'input', 'output'] as const).find((column) => cells[column] === '')
    if (empty) tally.skip(`no ${empty}, or one that is not text`, row.at)
    else if (cells.split && !parts.has(cells.split)) tally.skip('the split is neither history nor query', row.at)
    else {
      const output = folded(cells.output)
      const digest = hashOf(output, output.length < distinctiveLength ? folded(cells.input) : '')
      if (!users.has(cells.user)) users.set(cells.user, [])
      users.get(cells.user)!.push({ index, at: row.at, digest, part: parts.get(cells.split) })
    }
  }
  noteLookalikes(users.keys(), tally)
  return users
}

/** "Ann" and "ann." may be one person mistyped, or two case-sensitive ids. Only the data's owner knows. */
function noteLookalikes(ids: Iterable<string>, tally: Tally): void {
  const spellings = Map.groupBy(ids, (id) => id.toLowerCase().replace(/[.,;]$/, ''))
  const groups = [...spellings.values()].filter((group) => group.length > 1)
  if (groups.length === 0) return
  const example = groups[0]
    .slice(0, 2)
    .map((id) => JSON.stringify(id))
    .join(' and ')
  tally.note(
    `Names that differ only in letter case or a final stop, such as ${example}, and count as different users`,
    groups.length,
  )
}

/** Unless rows are marked, the first half (10 at most) is history and the rest are queries. */
function splitRows(stubs: Stub[], tally: Tally): Required<Stub>[] {
  const marks = new Set(stubs.flatMap((stub) => stub.part ?? []))
  const unmarked: Part = marks.has('query') ? 'history' : 'query'
  const marked = marks.size > 0 ? stubs.map((stub) => ({ ...stub, part: stub.part ?? unmarked })) : stubs
  const seen = new Set<string>()
  const historyFirst = marked.toSorted((a, b) => Number(b.part === 'history') - Number(a.part === 'history'))
  const distinct = historyFirst.filter(({ digest, at }) => {
    if (!seen.has(digest)) return seen.add(digest)
    tally.skip('repeats another row of its user, which would give a reference away', at)
    return false
  })
  const historySize = Math.min(longestHistory, Math.floor(distinct.length / 2))
  const split = distinct.map((stub, place) => ({
    ...stub,
    part: stub.part ?? (place < historySize ? 'history' : 'query'),
  }))
  const lacking = (['history', 'query'] as const).find((part) => !split.some((stub) => stub.part === part))
  if (!lacking) return split
  const reason = marks.size > 0 ? `its user has no ${lacking} row` : "its user's only row; history and a query take two"
  tally.skip(reason, split[0].at, split.length)
  return []
}
