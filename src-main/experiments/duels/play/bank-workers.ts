import type { ChildProcess } from 'node:child_process'
import { availableParallelism, constants, getPriority, setPriority } from 'node:os'
import PQueue from 'p-queue'
import type { Tokenizer } from '../../../metrics/rouge/rouge.ts'
import type { Backend } from '../../../methods/backend/index.ts'
import type { PlayedQuery } from '../../../methods/loop.ts'
import type { Subject } from '../../../store/subjects.ts'
import type { StoredRound } from '../../../store/trials.ts'
import { ask, exitOf, forkCompute } from '../../../runs/child.ts'
import type { PlannedTrial } from './units.ts'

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
  records: (Omit<PlayedQuery, 'rounds'> & { rounds: StoredRound[] })[]
  ranOn: Backend | null
}

export interface BankWorkers {
  size: number
  play(user: BankUser, trial: PlannedTrial): Promise<BankResult>
  stop(): Promise<void>
}

/** One single-threaded process per core, started at first need. They only compute: the caller stores the results. */
export function bankWorkers(signal: AbortSignal): BankWorkers {
  const size = Number(process.env.PERSONA_LAB_THREADS) || availableParallelism()
  const queue = new PQueue({ concurrency: size })
  const children: ChildProcess[] = []
  const idle: { child: ChildProcess; user?: BankUser }[] = []

  function start(): ChildProcess {
    const child = forkCompute('experiments/duels/play/bank-worker.process', { PERSONA_LAB_THREADS: '1' })
    // They take every core, and the window must still answer.
    setPriority(child.pid!, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL))
    children.push(child)
    return child
  }
  async function stop(): Promise<void> {
    for (const child of children) child.kill('SIGKILL')
    await Promise.all(children.map(exitOf))
  }
  signal.addEventListener('abort', () => void stop())

  return {
    size,
    stop,
    play: (user, trial) =>
      queue.add(async () => {
        signal.throwIfAborted()
        const worker = idle.pop() ?? { child: start() }
        const result = await ask<BankResult>(worker.child, { trial, user: worker.user === user ? undefined : user })
        idle.push({ child: worker.child, user })
        return result
      }),
  }
}
