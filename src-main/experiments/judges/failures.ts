import type { Database } from '../../store/database.ts'
import type { ItemKey } from '../../store/judged-items.ts'
import type { Run } from '../../store/runs.ts'
import { hasFailed, loadJudged } from './scores.ts'

export function failedItems(db: Database, run: Run): ItemKey[] {
  return loadJudged(db, run).flatMap(({ model: judge, sets }) =>
    sets.flatMap(({ results }, file) =>
      [...results].flatMap(([item, result]) => (hasFailed(result) ? { runId: run.id, judge, file, item } : [])),
    ),
  )
}
