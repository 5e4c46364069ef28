import { createSample } from '../sample.ts'
import type { Tally } from '../tally.ts'
import type { DatasetUser } from '../types.ts'
import type { Layout, Row } from './types.ts'

export type RowResult = DatasetUser | { skip: string }
export type RowReader = (row: Row) => RowResult | Promise<RowResult>

export const repeatedUser = 'a further row of a user who is already counted'

/**
 * For layouts whose row holds a whole user. The user is the statistical unit, so only the first usable row of each
 * counts. `start` is called once a reading, and may keep state between rows.
 */
export function rowPerUser(start: (tally: Tally) => RowReader): Layout['read'] {
  return async ({ rows, size, seed, tally }) => {
    const read = start(tally)
    const sample = createSample<DatasetUser>(size, seed)
    const seen = new Set<string>()
    let queries = 0
    for await (const row of rows()) {
      const user = await read(row)
      if ('skip' in user) {
        tally.skip(user.skip, row.at)
        continue
      }
      const rank = sample.rank(user.id)
      if (seen.has(rank)) {
        tally.skip(repeatedUser, row.at)
        continue
      }
      seen.add(rank)
      queries += user.queries.length
      sample.offer(rank, user)
    }
    return { users: sample.items(), totals: { users: seen.size, queries } }
  }
}
