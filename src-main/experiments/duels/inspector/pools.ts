import { counted } from '../../../figures/format.ts'
import type { Table } from '../../../figures/types.ts'
import type { Database } from '../../../store/database.ts'
import { usersIn, type Scope } from '../scores/aggregate.ts'
import { diagnosticsByPool } from '../scores/cache.ts'
import type { Results } from '../scores/results.ts'
import { poolColumns, poolNotes } from '../tables/diagnostics.ts'
import type { UserScores } from '../scores/user-scores.ts'
import { scopeName } from '../wording.ts'

/**
 * One row for each pool that was built, which opens it as the first of its users met it. `pairedUnder` keeps the users
 * who have a pool under that condition too.
 */
export function poolList(db: Database, results: Results, scope: Scope, pairedUnder = scope.condition): Table {
  const [own, partners] = [scope.condition, pairedUnder].map((condition) => usersIn(results, { ...scope, condition }))
  const diagnostics = diagnosticsByPool(db, results.run.id, [...own, ...partners])
  const isBuilt = ({ poolId }: UserScores): boolean => diagnostics.get(poolId)!.personas > 0
  const keyOf = ({ dataset, user }: UserScores): string => JSON.stringify([dataset, user])
  const paired = new Set(partners.filter(isBuilt).map(keyOf))
  const users = own.filter((user) => isBuilt(user) && paired.has(keyOf(user)))
  const rows = [...Map.groupBy(users, ({ poolId }) => poolId)].map(
    ([id, [{ condition, dataset, user }, ...others]]) => ({
      cells: {
        owner: others.length > 0 ? `${user} and ${counted(others.length, 'other')}` : user,
        ...diagnostics.get(id),
      },
      selection: { condition, dataset, user },
    }),
  )
  return {
    id: 'pool-list',
    title: [counted(rows.length, 'pool'), scopeName(scope)].filter(Boolean).join(': '),
    columns: [{ key: 'owner', title: 'Pool of' }, ...poolColumns],
    rows,
    notes: poolNotes,
  }
}
