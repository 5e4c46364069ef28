import type { Table } from '../figures/types.ts'
import type { ReportProgress } from '../foundation/progress.ts'
import type { Gateway, Workload } from '../models/types.ts'
import type { Database } from '../store/database.ts'
import type { Manifest, Run } from '../store/runs.ts'

export interface ModelAccess {
  db: Database
  gateway: Gateway
}

export interface RunContext extends ModelAccess {
  runId: string
  progress: ReportProgress
  signal: AbortSignal
}

export interface JudgeCheck {
  table: Table
  warnings: string[]
}

/** A spec whose data has been read. */
export interface Experiment extends Pick<Manifest, 'data' | 'departures' | 'warnings'> {
  source: Run['source']
  models: string[]
  /** The templates that it uses, by name. */
  prompts: Manifest['prompts']
  /** Rises when the same spec would give other results, so that no run mixes two versions of the code. */
  revision: number
  /** With `pilot`, first makes a few of the run's real calls, from which replies' lengths are known. */
  workload(access: ModelAccess, pilot: boolean): Promise<Workload[]>
  /** What would make the run quicker on these servers. */
  advice?(gateway: Gateway): Promise<string[]>
  checkJudge(gateway: Gateway): Promise<JudgeCheck | null>
  /** Resumable. */
  execute(context: RunContext): Promise<void>
}
