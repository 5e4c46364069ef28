import { counted } from '../../../figures/format.ts'
import type { Table } from '../../../figures/types.ts'
import type { Database } from '../../../store/database.ts'
import { usersIn, type Scope } from '../scores/aggregate.ts'
import { diagnosticsByPool } from '../scores/cache.ts'
import type { Results } from '../scores/results.ts'
import { poolColumns, poolNotes } from '../tables/diagnostics.ts'
import { scopeName } from '../wording.ts'

/** One row for each pool that was built, which opens it as the first of its users met it. */
export function poolList(db: Database, results: Results, scope: Scope): Table {
  const users = usersIn(results, scope)
  const diagnostics = diagnosticsByPool(db, results.run.id, users)
  const rows = [...Map.groupBy(users, ({ poolId }) => poolId)]
    .filter(([id]) => diagnostics.get(id)!.personas > 0)
    .map(([id, [{ condition, dataset, user }, ...others]]) => ({
      cells: {
        owner: others.length > 0 ? `${user} and ${counted(others.length, 'other')}` : user,
        ...diagnostics.get(id),
      },
      selection: { condition, dataset, user },
    }))
  return {
    id: 'pool-list',
    title: [counted(rows.length, 'pool'), scopeName(scope)].filter(Boolean).join(': '),
    columns: [{ key: 'owner', title: 'Pool of' }, ...poolColumns],
    rows,
    notes: poolNotes,
  }
}
