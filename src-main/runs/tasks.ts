// The engine waits for nothing heavy. It hands such work, as a task, to a process of the lab's pool.
import type { Job } from '../foundation/job.ts'
import type { ReportProgress, TimedProgress, Work } from '../foundation/progress.ts'
import { lendOllama, type LentOllama } from '../models/ollama/local.ts'
import type { Lab } from '../store/lab.ts'
import { ask, forkCompute } from './child.ts'
import { processPool, type ProcessPool } from './process-pool.ts'

/** Its input and output are plain data. List it where api/pool.process.ts finds it. */
export interface Task<Input = never, Output = unknown> {
  /** What the user reads while it runs. It also identifies the task. */
  title: string
  run(lab: Lab, input: Input, work: Work): Output | Promise<Output>
  /** If so, cancelling aborts its signal and lets it clean up. Otherwise its process is killed. */
  cleansUp: boolean
}

export function task<Input, Output>(
  title: string,
  run: Task<Input, Output>['run'],
  { cleansUp = false } = {},
): Task<Input, Output> {
  return { title, run, cleansUp }
}

export interface TaskRequest {
  folder: string
  sharedCopy?: string
  title: string
  input: unknown
}

export interface TaskCallbacks {
  progress: ReportProgress
  ollama(): Promise<LentOllama | undefined>
}

export interface RunningTask {
  id: string
  title: string
  seconds: number
  progress: TimedProgress | null
}

interface LabPool {
  processes: ProcessPool
  running: Map<Job, { title: string; since: number }>
}

/** More than a small machine's cores, so that a quick task does not wait behind an import and a pilot. */
const poolSize = 4
const pools = new WeakMap<Lab, LabPool>()

function poolOf(lab: Lab): LabPool {
  if (!pools.has(lab)) {
    const processes = processPool(poolSize, () => forkCompute('api/pool.process'))
    lab.onClose(processes.stop)
    pools.set(lab, { processes, running: new Map() })
  }
  return pools.get(lab)!
}

export function inPool<Input, Output>(lab: Lab, task: Task<Input, Output>, input: Input): Promise<Output> {
  const { title, cleansUp } = task
  const { processes, running } = poolOf(lab)
  const request: TaskRequest = {
    folder: lab.folder,
    sharedCopy: lab.isReadOnly ? lab.db.name : undefined,
    title,
    input,
  }
  const job = lab.start(({ progress, signal }) => {
    const callbacks: TaskCallbacks = { progress, ollama: () => lendOllama(lab) }
    return processes.use((child) => ask<Output>(child, request, callbacks), signal, cleansUp ? 'SIGTERM' : 'SIGKILL')
  })
  running.set(job, { title, since: performance.now() })
  return job.result.finally(() => running.delete(job))
}

/** Oldest first. */
export function runningTasks(lab: Lab): RunningTask[] {
  return [...poolOf(lab).running].map(([job, { title, since }]) => ({
    id: job.id,
    title,
    seconds: (performance.now() - since) / 1000,
    progress: job.progress(),
  }))
}

/** Resolves once it has stopped. A task that has ended already is no error. */
export async function cancelTask(lab: Lab, id: string): Promise<void> {
  await [...poolOf(lab).running.keys()].find((job) => job.id === id)?.cancel()
}
