import type { Tally } from '../tally.ts'
import type { HistoryEntry } from '../types.ts'
import { folded, foldedEntry, reveals } from './leaks.ts'
import type { RowResult } from './row-per-user.ts'

const longHistory = 10
const shortHistory = 5
const furtherQueries = 9

/**
 * ID-TAP's split of LaMP and LongLaMP: the first 10 profile entries are history (5 where there are under 10), the row's
 * own record is query 0, and up to 9 later entries are further queries. Entries that are empty or would give a
 * reference away are passed over first.
 */
export function splitProfile(id: string, own: HistoryEntry | null, profile: HistoryEntry[], tally: Tally): RowResult {
  const ownReference = own && folded(own.output)
  const usable: HistoryEntry[] = []
  const earlier: HistoryEntry[] = []
  for (const entry of profile) {
    if (usable.length === longHistory + furtherQueries) break
    const plain = foldedEntry(entry)
    if (!entry.input || !entry.output) tally.note('Profile entries passed over for an empty field')
    else if ((ownReference && reveals(plain, ownReference)) || earlier.some((each) => reveals(each, plain.output))) {
      tally.note('Profile entries passed over because they repeat a reference or an earlier entry')
    } else {
      usable.push(entry)
      earlier.push(plain)
    }
  }
  if (usable.length === 0) return { skip: 'no usable profile entry' }
  const history = usable.slice(0, usable.length < longHistory ? shortHistory : longHistory)
  const queries = [...(own ? [own] : []), ...usable.slice(history.length)]
  if (queries.length === 0) return { skip: 'no reference answer, and no profile entry left to be a query' }
  return {
    id,
    history,
    queries: queries.map(({ input, output }) => ({ input, target: { kind: 'reference', text: output } })),
  }
}
