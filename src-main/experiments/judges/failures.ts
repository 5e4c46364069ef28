import type { Database } from '../../store/database.ts'
import { removeJudgedItem, type ItemKey } from '../../store/judged-items.ts'
import { getRun } from '../../store/runs.ts'
import { hasFailed, loadJudged } from './scores.ts'

export function hasFailedItems(db: Database, runId: string): boolean {
  return failedItems(db, runId).length > 0
}

export function dropFailedItems(db: Database, runId: string): void {
  for (const key of failedItems(db, runId)) removeJudgedItem(db, key)
}

function failedItems(db: Database, runId: string): ItemKey[] {
  return loadJudged(db, getRun(db, runId)).flatMap(({ model: judge, sets }) =>
    sets.flatMap(({ results }, file) =>
      [...results].flatMap(([item, result]) => (hasFailed(result) ? { runId, judge, file, item } : [])),
    ),
  )
}
