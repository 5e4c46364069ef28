import { InputError, Interruption } from '../foundation/errors.ts'
import type { Lab } from '../store/lab.ts'
import type { Run } from '../store/runs.ts'
import { ask, forkCompute } from './child.ts'
import { currentRun } from './registry.ts'
import type { Sitting } from './sitting.ts'

export function requireLocal(run: Run): void {
  if (run.origin !== 'local')
    throw new InputError(
      `"${run.name}" was imported, so it can be read but not run. Start its spec with your own data.`,
    )
}

/** Works on a run in a process of its own, so that neither its computing nor its crash reaches the caller. */
export async function launchRun(lab: Lab, runId: string, signal: AbortSignal): Promise<Sitting> {
  const child = forkCompute('runs/run.process')
  const pause = (): boolean => child.kill('SIGTERM')
  signal.addEventListener('abort', pause)
  try {
    return await ask<Sitting>(child, { folder: lab.folder, runId })
  } catch (error) {
    if (!(error instanceof Interruption)) throw error
    // Reading the run marks it as paused, now that its process has gone.
    currentRun(lab, runId)
    return { status: 'paused', cause: signal.aborted ? null : error.message, badInput: false, liveCalls: 0 }
  } finally {
    signal.removeEventListener('abort', pause)
    if (child.connected) child.disconnect()
  }
}
