import { ask, forkCompute } from '../../../runs/child.ts'
import { processPool } from '../../../runs/process-pool.ts'
import type { Lab } from '../../../store/lab.ts'
import type { States } from './replay.ts'

export interface ExplainRequest {
  folder: string
  sharedCopy?: string
  trialId: string
  query: number
}

/**
 * Storing each round's scores by persona would take far more room than the run itself, so the stored duels are
 * replayed, with no model. Starting a process and loading TensorFlow takes far longer than replaying a query, so
 * replays keep processes of their own.
 */
export function explainer(lab: Lab): (trialId: string, query: number) => Promise<States> {
  const processes = processPool(2, () => forkCompute('experiments/duels/inspector/explain.process'))
  lab.onClose(processes.stop)
  return (trialId, query) => {
    const sharedCopy = lab.isReadOnly ? lab.db.name : undefined
    const request: ExplainRequest = { folder: lab.folder, sharedCopy, trialId, query }
    return lab.start(({ signal }) => processes.use((child) => ask<States>(child, request), signal)).result
  }
}
