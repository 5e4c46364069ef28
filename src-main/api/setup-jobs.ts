import { randomUUID } from 'node:crypto'
import PQueue from 'p-queue'
import { InputError, messageOf } from '../foundation/errors.ts'
import type { Progress } from '../foundation/progress.ts'
import { timeLeftEstimator } from '../foundation/time-left.ts'
import { sourceOf } from '../models/setup/obtain.ts'
import type { Lab } from '../store/lab.ts'
import { requestedModels, setUp, type SetupRequest, type SetupResult } from './setup.ts'

export interface SetupJob {
  id: string
  models: string[]
  status: 'queued' | 'running' | 'finished' | 'failed' | 'cancelled'
  progress: (Progress & { secondsLeft: number | null }) | null
  error: string | null
  result: SetupResult | null
}

export interface SetupJobs {
  start(request: SetupRequest): SetupJob
  /** Newest first. */
  list(): SetupJob[]
  /** What has been downloaded is kept, and the next job continues from it. */
  cancel(id: string): SetupJob
}

/** Set-up in the background, one job at a time, for as long as the lab is open. */
export function setupJobs(lab: Lab): SetupJobs {
  const jobs = new Map<string, { job: SetupJob; stop: AbortController }>()
  const queue = new PQueue({ concurrency: 1 })
  lab.onClose(() => {
    for (const { stop } of jobs.values()) stop.abort()
    return queue.onIdle()
  })

  async function work(job: SetupJob, request: SetupRequest, signal: AbortSignal): Promise<void> {
    const timeLeft = timeLeftEstimator()
    try {
      signal.throwIfAborted()
      job.status = 'running'
      job.result = await setUp(lab, request, (now) => (job.progress = { ...now, secondsLeft: timeLeft(now) }), signal)
      job.error = job.result.models.flatMap((model) => (model.how === 'failed' ? model.problem : [])).join('\n') || null
      job.status = job.error ? 'failed' : 'finished'
    } catch (error) {
      job.status = signal.aborted ? 'cancelled' : 'failed'
      job.error = signal.aborted ? null : messageOf(error)
    }
    job.progress = null
  }

  return {
    start(request) {
      const models = requestedModels(request).map((name) => sourceOf(name).name)
      const job: SetupJob = { id: randomUUID(), models, status: 'queued', progress: null, error: null, result: null }
      const stop = new AbortController()
      jobs.set(job.id, { job, stop })
      void queue.add(() => work(job, request, stop.signal))
      return job
    },
    list: () => [...jobs.values()].map(({ job }) => job).reverse(),
    cancel(id) {
      const entry = jobs.get(id)
      if (!entry) throw new InputError(`There is no set-up job "${id}".`)
      if (entry.job.status === 'queued') entry.job.status = 'cancelled'
      entry.stop.abort()
      return entry.job
    },
  }
}
