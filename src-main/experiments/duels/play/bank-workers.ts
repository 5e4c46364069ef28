import type { ChildProcess } from 'node:child_process'
import { availableParallelism, constants, getPriority, setPriority } from 'node:os'
import type { Tokenizer } from '../../../metrics/rouge/rouge.ts'
import type { Backend } from '../../../methods/backend/loaded.ts'
import type { Subject } from '../../../store/subjects.ts'
import type { StoredRound } from '../../../store/trials.ts'
import { ask, forkCompute } from '../../../runs/child.ts'
import { processPool } from '../../../runs/process-pool.ts'
import type { QueryRecord, TrialModels } from './trial-driver.ts'
import type { PlannedTrial } from './trial-groups.ts'

export interface BankUser {
  subject: Subject
  /** By query, then persona. */
  responses: (string | null)[][]
  tokenizer: Tokenizer
}

export interface BankJob {
  trial: PlannedTrial
  /** Left out when the worker already has this user. */
  user?: BankUser
}

export interface BankCallbacks extends TrialModels {
  /** If given, the trial's modules run in the worker itself, which calls this as it begins. */
  onUnguarded?(): Promise<void>
}

export interface BankResult {
  records: QueryRecord<StoredRound>[]
  ranOn: Backend | null
}

export interface BankWorkers {
  size: number
  play(user: BankUser, trial: PlannedTrial, models: TrialModels): Promise<BankResult>
  stop(): Promise<void>
}

/** For a whole trial. One that takes longer hardly notices the cost of a thread. */
const unguardedSeconds = 10

export function bankWorkerCount(): number {
  return Number(process.env.PERSONA_LAB_THREADS) || availableParallelism()
}

/** One single-threaded process per core, started at first need. They only compute: the caller stores the results. */
export function bankWorkers(signal: AbortSignal): BankWorkers {
  const size = bankWorkerCount()
  const pool = processPool(size, () => {
    const child = forkCompute('experiments/duels/play/bank-worker.process', { PERSONA_LAB_THREADS: '1' })
    // They take every core, and the window must still answer.
    setPriority(child.pid!, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL))
    return child
  })
  const lastUser = new WeakMap<ChildProcess, BankUser>()

  /** The workers in which a module has run without a thread of its own. */
  const exposed = new WeakSet<ChildProcess>()
  let trustsModules = true

  /**
   * A call to a module's thread takes longer than a simple method's round. So modules first run in the worker itself. If such
   * a worker stalls or dies, its trial and all later ones are played with threads, which tell exactly what failed.
   */
  async function play(user: BankUser, trial: PlannedTrial, models: TrialModels): Promise<BankResult> {
    const limits = [trial.module, trial.feedback.judge].flatMap((each) =>
      typeof each === 'object' ? each.seconds : [],
    )
    const lost = new AbortController()
    let deadline: NodeJS.Timeout | undefined
    async function playIn(child: ChildProcess): Promise<BankResult> {
      const job: BankJob = { trial, user: lastUser.get(child) === user ? undefined : user }
      lastUser.set(child, user)
      const callbacks: BankCallbacks = { ...models }
      // A second playing would be charged for its generations again.
      if (trustsModules && limits.length > 0 && !models.generate)
        callbacks.onUnguarded = async () => {
          exposed.add(child)
          deadline = setTimeout(() => lost.abort(), 1000 * Math.min(unguardedSeconds, ...limits))
        }
      try {
        return await ask<BankResult>(child, job, callbacks)
      } catch (error) {
        if (exposed.has(child)) lost.abort()
        throw error
      } finally {
        clearTimeout(deadline)
      }
    }
    const either = AbortSignal.any([signal, lost.signal])
    return pool.use(playIn, either).catch((error: unknown) => {
      if (signal.aborted || !lost.signal.aborted) throw error
      trustsModules = false
      return play(user, trial, models)
    })
  }
  return { size, stop: pool.stop, play }
}
