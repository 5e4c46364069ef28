import type { ChildProcess } from 'node:child_process'
import { setMaxListeners } from 'node:events'
import { availableParallelism, constants, getPriority, setPriority } from 'node:os'
import type { Tokenizer } from '../../../metrics/rouge/rouge.ts'
import type { Backend } from '../../../methods/backend/loaded.ts'
import type { Subject } from '../../../store/subjects.ts'
import type { StoredRound } from '../../../store/trials.ts'
import { ask, forkCompute } from '../../../runs/child.ts'
import { processPool } from '../../../runs/process-pool.ts'
import type { TrialModels } from './method-models.ts'
import type { QueryRecord } from './trial-driver.ts'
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

export interface BankResult {
  records: QueryRecord<StoredRound>[]
  ranOn: Backend | null
}

export interface BankWorkers {
  size: number
  play(user: BankUser, trial: PlannedTrial, models: TrialModels): Promise<BankResult>
  stop(): Promise<void>
}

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
  // Every trial that waits listens to it.
  setMaxListeners(0, signal)

  return {
    size,
    stop: pool.stop,
    play: (user, trial, models) =>
      pool.use((child) => {
        const job: BankJob = { trial, user: lastUser.get(child) === user ? undefined : user }
        lastUser.set(child, user)
        return ask<BankResult>(child, job, models)
      }, signal),
  }
}
