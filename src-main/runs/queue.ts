import PQueue from 'p-queue'
import { messageOf } from '../foundation/errors.ts'
import type { Lab } from '../store/lab.ts'
import { findRun, getRun, listRuns, updateRun, type Run } from '../store/runs.ts'
import { launchRun } from './launch.ts'
import { requestRun, requireLocal } from './registry.ts'

export interface RunQueue {
  add(runId: string): void
  /** Whether the run is this queue's, and not another process's. */
  holds(run: Run): boolean
}

/**
 * Runs one at a time, since they share the model server. Closing the lab pauses the run
 * under way, and those still queued start when it is next opened.
 */
export function runQueue(lab: Lab): RunQueue {
  const queue = new PQueue({ concurrency: 1 })
  let active: string | undefined
  /** Asked for since their last attempt began. */
  const resumed = new Set<string>()

  async function take(runId: string, signal: AbortSignal): Promise<void> {
    if (signal.aborted || findRun(lab.db, runId)?.status !== 'queued') return
    active = runId
    resumed.delete(runId)
    const { status, cause } = await launchRun(lab, runId, signal).catch((error: unknown) => ({
      status: 'failed' as const,
      cause: messageOf(error),
    }))
    active = undefined
    if (resumed.has(runId)) return
    // The run's own process could not always say so: it may have crashed, or found the disk full.
    if (cause !== null && status !== 'running' && findRun(lab.db, runId)) updateRun(lab.db, runId, { status, cause })
  }
  const schedule = (runId: string): void =>
    void lab
      .start(({ signal }) => queue.add(() => take(runId, signal)))
      .result.catch((error: unknown) => console.error(messageOf(error)))

  for (const run of listRuns(lab.db).toReversed()) if (run.status === 'queued' && !lab.isReadOnly) schedule(run.id)
  return {
    holds: ({ id, status }) => status === 'queued' || id === active,
    add(runId) {
      requireLocal(getRun(lab.db, runId))
      if (!requestRun(lab, runId)) return
      resumed.add(runId)
      schedule(runId)
    },
  }
}
