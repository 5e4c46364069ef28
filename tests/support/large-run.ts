import { range } from 'd3'
import { randomFor } from '../../src-main/foundation/random.ts'
import { parseSpec } from '../../src-main/runs/spec.ts'
import type { Database } from '../../src-main/store/database.ts'
import { storeRun, storeUser } from './stored-run.ts'

const methods = ['id-tap', 'pohf', 'double-ts', 'knockout']

/** A run that can be exported and imported. Each user has 20 personas, and 5 queries of 10 rounds for each method. */
export function storeLargeRun(db: Database, users: number) {
  const run = storeRun(db, methods, {
    spec: parseSpec({ kind: 'duels', data: { bank: 'given' }, methods }, 'The spec'),
  })
  const random = randomFor('large run')
  db.transaction(() => {
    for (const user of range(users)) {
      const given = Object.fromEntries(methods.map((label) => [label, [range(5).map(() => random())]]))
      storeUser(db, { user: `user ${user + 1}`, personas: 20, dimensions: 32, rounds: 10 }, given)
    }
  }).immediate()
  return run
}
