import { Interruption } from '../foundation/errors.ts'
import { ownOllamaEnvironment } from '../models/ollama/local.ts'
import type { Lab } from '../store/lab.ts'
import { ask, exitOf, forkCompute } from './child.ts'
import { currentRun, stopRun } from './registry.ts'
import type { Attempt } from './attempt.ts'

/** Works on a run in a process of its own, so that neither its computing nor its crash reaches the caller. */
export async function launchRun(lab: Lab, runId: string, signal: AbortSignal): Promise<Attempt> {
  const child = forkCompute('runs/run.process', await ownOllamaEnvironment(lab))
  const pause = (): boolean => child.kill('SIGTERM')
  signal.addEventListener('abort', pause)
  if (signal.aborted) pause()
  try {
    return await ask<Attempt>(child, { folder: lab.folder, runId })
  } catch (error) {
    if (!(error instanceof Interruption)) throw error
    // Reading a run marks it as paused once its process has gone, unless that was before it started.
    if (currentRun(lab, runId).status === 'queued') stopRun(lab, runId, 'pause')
    return { status: 'paused', cause: signal.aborted ? null : error.message, badInput: false, liveCalls: 0 }
  } finally {
    signal.removeEventListener('abort', pause)
    if (child.connected) child.disconnect()
    await exitOf(child)
  }
}
