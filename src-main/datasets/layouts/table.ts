import { InputError } from '../../foundation/errors.ts'
import { missingRoles, tableRoles } from '../columns.ts'
import { isRecordList, Missing } from '../containers/types.ts'
import type { Role } from '../decision.ts'
import type { Tally } from '../tally.ts'
import type { DatasetUser, HistoryEntry } from '../types.ts'
import { cellOf, textOf } from './fields.ts'
import { digestOf, distinctiveLength, folded, foldedEntry, reveals } from './leaks.ts'
import { sampleUsers } from './sample-users.ts'
import type { Layout, Reading, Row } from './types.ts'
import { noteDoubtfulNames, userNameOf } from './user-names.ts'

type Part = 'history' | 'query'

/** All that is remembered of a row between the two passes. */
interface Stub {
  index: number
  at: string
  digest: string
  part?: Part
}

type FullRow = Required<Stub> & HistoryEntry

const longestHistory = 10

/** Whose the rows are where `data.columns.user` is null. */
const soleUser = 'user 1'

const parts = new Map<string, Part>([
  ...['history', 'train', 'training', 'profile'].map((name) => [name, 'history'] as const),
  ...['query', 'queries', 'test', 'dev', 'val', 'validation', 'eval'].map((name) => [name, 'query'] as const),
])

/** Users' own rows of user, input and output. Alpaca's rows add an instruction. */
export const table: Layout = {
  format: 'table',
  task: 'table',
  responseTokens: 256,
  roles: tableRoles,
  // Rows with a profile of records are LaMP's other tasks, unless the user says otherwise.
  matches: ({ rows, names, chosen }) =>
    missingRoles(names, chosen).length === 0 &&
    (Object.keys(chosen).length > 0 || !rows.some(({ profile }) => isRecordList(profile))),
  async read(reading) {
    const candidates = [...(await stubsByUser(reading))].map(([id, all]) => {
      const stubs = splitRows(all, reading.tally)
      return { id, stubs, queries: stubs.filter(({ part }) => part === 'query').length }
    })
    return sampleUsers(candidates, reading, pairOf, (id, rows) => userOf(id, rows, reading.tally))
  },
}

/** Without the history rows that quote a reference, as a mail thread does. Undefined if that leaves no history. */
function userOf(id: string, rows: FullRow[], tally: Tally): DatasetUser | undefined {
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
    id,
    history: history.map(({ input, output }) => ({ input, output })),
    queries: queries.map(({ input, output }) => ({ input, target: { kind: 'reference', text: output } })),
  }
}

function pairOf(row: Row): HistoryEntry {
  const text = (role: Role): string => textOf(cellOf(row, role))
  return { input: [text('instruction'), text('input')].filter(Boolean).join('\n\n'), output: text('output') }
}

async function stubsByUser({ rows, tally }: Reading): Promise<Map<string, Stub[]>> {
  const users = new Map<string, Stub[]>()
  const joined: { names: string[]; refusal: string }[] = []
  for await (const row of rows()) {
    const { index, columns, unquoted } = row
    const cells = { user: columns.user === undefined ? soleUser : userNameOf(row, tally), ...pairOf(row) }
    const split = textOf(cellOf(row, 'split')).toLowerCase()
    if (textOf(cellOf(row, 'instruction')) || tableRoles.some((role) => cellOf(row, role) instanceof Missing))
      tally.revise()
    if (unquoted) {
      const names = unquoted.rows.map((fields) => textOf(cellOf({ fields, columns }, 'user')))
      joined.push({ names, refusal: unquoted.refusal })
    }
    const empty = (['user', 'input', 'output'] as const).find((role) => cells[role] === '')
    if (empty) tally.skip(whyEmpty(empty, cellOf(row, empty)), row.at)
    else if (split && !parts.has(split)) tally.skip('the split is neither history nor query', row.at)
    else {
      if (!users.has(cells.user)) users.set(cells.user, [])
      users.get(cells.user)!.push({ index, at: row.at, digest: digestOf(cells), part: parts.get(split) })
    }
  }
  // Lines of one text do not each start a row of a known user.
  const swallowed = joined.find(({ names }) => names.filter((name) => users.has(name)).length > 1)
  if (swallowed) throw new InputError(swallowed.refusal)
  noteDoubtfulNames([...users.keys()], tally)
  return users
}

function whyEmpty(role: Role, cell: unknown): string {
  return cell instanceof Missing
    ? `no ${role}: ${cell.mark} marks a missing value, unless it stands in quotes`
    : `no ${role}, or one that is not text`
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
