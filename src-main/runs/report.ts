import type { Report } from '../figures/types.ts'
import type { Database } from '../store/database.ts'
import type { Run } from '../store/runs.ts'
import type { ReportOptions } from './kind.ts'
import { kindOf } from './kinds.ts'

export function reportOf(db: Database, run: Run, options: ReportOptions = {}): Report {
  return kindOf(run).report(db, run, options)
}

/** What `run --json` and `report --json` print. Of the run's calls, `liveCalls` are counted as live. */
export function runDocument(
  db: Database,
  run: Run,
  { liveCalls = run.liveCalls, against }: { liveCalls?: number; against?: string } = {},
): { run: string; warnings: string[] } {
  const { id, kind, name, source, status, cause, seconds } = run
  const modelCalls = { live: liveCalls, stored: run.liveCalls + run.storedCalls - liveCalls }
  const summary = kindOf(run).summary(db, run, { against })
  return { run: id, ...{ kind, name, source, status, cause, seconds, modelCalls }, ...summary }
}
