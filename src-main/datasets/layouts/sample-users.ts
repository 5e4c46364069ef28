import { sum } from 'd3'
import { createSample } from '../sample.ts'
import type { Dataset, DatasetUser } from '../types.ts'
import type { Reading, Row } from './types.ts'

/** A user as a first pass knows them, without the text. */
export interface Candidate<Stub extends { index: number }> {
  id: string
  stubs: Stub[]
  queries: number
}

/**
 * For layouts in which a user's rows may lie anywhere: ranks the users, and fetches the text of the sampled ones in a
 * second pass. `userOf` gets a user's rows in file order, and may still rule the user out.
 */
export async function sampleUsers<Stub extends { index: number }, Text>(
  candidates: Candidate<Stub>[],
  { size, seed, rowsAgain }: Reading,
  textOf: (row: Row) => Text,
  userOf: (id: string, rows: (Stub & Text)[]) => DatasetUser | undefined,
): Promise<Pick<Dataset, 'users' | 'totals'>> {
  const ranking = createSample<Candidate<Stub>>(Infinity, seed)
  for (const candidate of candidates) if (candidate.queries > 0) ranking.offer(ranking.rank(candidate.id), candidate)
  const ranked = ranking.items()
  const totals = { users: ranked.length, queries: sum(ranked, ({ queries }) => queries) }

  async function withText(batch: Candidate<Stub>[]): Promise<(Stub & Text)[][]> {
    const filled = batch.map((): (Stub & Text)[] => [])
    const wanted = new Map(
      batch.flatMap(({ stubs }, place) => stubs.map((stub) => [stub.index, { stub, place }] as const)),
    )
    for await (const row of rowsAgain()) {
      const found = wanted.get(row.index)
      if (found) filled[found.place].push({ ...found.stub, ...textOf(row) })
    }
    return filled
  }

  const users: DatasetUser[] = []
  // The next in rank take the place of those ruled out, in batches that double to keep passes few.
  for (let length = size; users.length < size && ranked.length > 0; length *= 2) {
    const batch = ranked.splice(0, length)
    for (const [place, rows] of (await withText(batch)).entries()) {
      if (users.length === size) break
      const user = userOf(batch[place].id, rows)
      if (user) users.push(user)
      else totals.users--
      totals.queries -= batch[place].queries - (user?.queries.length ?? 0)
    }
  }
  return { users, totals }
}
