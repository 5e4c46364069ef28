import { duelReport } from '../experiments/duels/report.ts'
import { duelSummary } from '../experiments/duels/scores/summary.ts'
import { judgesReport, judgesSummary } from '../experiments/judges/report.ts'
import type { Report } from '../figures/types.ts'
import { likebenchReport, likebenchSummary } from '../experiments/likebench/report.ts'
import type { Database } from '../store/database.ts'
import type { Run } from '../store/runs.ts'
import type { Spec } from './spec.ts'

const reporters = {
  duels: { report: duelReport, summary: duelSummary },
  likebench: { report: likebenchReport, summary: likebenchSummary },
  judges: { report: judgesReport, summary: judgesSummary },
}

export function reportOf(db: Database, run: Run, against?: string): Report {
  return reporters[run.kind as Spec['kind']].report(db, run, { against })
}

/** What `run --json` and `report --json` print. Of the run's calls, `liveCalls` are counted as live. */
export function runDocument(
  db: Database,
  run: Run,
  { liveCalls = run.liveCalls, against }: { liveCalls?: number; against?: string } = {},
): { run: string; warnings: string[] } {
  const { id, kind, name, source, status, cause, seconds } = run
  const modelCalls = { live: liveCalls, stored: run.liveCalls + run.storedCalls - liveCalls }
  const summary = reporters[kind as Spec['kind']].summary(db, run, { against })
  return { run: id, ...{ kind, name, source, status, cause, seconds, modelCalls }, ...summary }
}
