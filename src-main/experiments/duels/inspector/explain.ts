import type { Explanation } from '../../../methods/types.ts'
import type { Lab } from '../../../store/lab.ts'
import { ask, exitOf, forkCompute } from '../../../runs/child.ts'

export interface ExplainJob {
  folder: string
  trialId: string
  query: number
}

/**
 * The method's state at each round of a query, and after the last, by persona. Storing these would take far more room
 * than the run itself, so the stored duels are replayed, with no model.
 */
export async function explainQuery(lab: Lab, trialId: string, query: number): Promise<(Explanation | null)[]> {
  lab.closing.throwIfAborted()
  const child = forkCompute('experiments/duels/inspector/explain.process')
  const stop = (): boolean => child.kill('SIGKILL')
  lab.closing.addEventListener('abort', stop)
  try {
    return await ask(child, { folder: lab.folder, trialId, query } satisfies ExplainJob)
  } catch (error) {
    lab.closing.throwIfAborted()
    throw error
  } finally {
    lab.closing.removeEventListener('abort', stop)
    stop()
    await exitOf(child)
  }
}
