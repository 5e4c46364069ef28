import PQueue from 'p-queue'
import { InputError, messageOf } from '../foundation/errors.ts'
import type { Job } from '../foundation/job.ts'
import type { TimedProgress, Work } from '../foundation/progress.ts'
import { sourceOf } from '../models/setup/obtain.ts'
import type { Lab } from '../store/lab.ts'
import { requestedModels, setUp, type SetupRequest, type SetupResult } from './setup.ts'

export interface SetupJob {
  id: string
  models: string[]
  status: 'queued' | 'running' | 'finished' | 'failed' | 'cancelled'
  progress: TimedProgress | null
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

type State = Omit<SetupJob, 'id' | 'progress'>

/** Set-up in the background, one job at a time, for as long as the lab is open. */
export function setupJobs(lab: Lab): SetupJobs {
  const jobs = new Map<Job, State>()
  const queue = new PQueue({ concurrency: 1 })

  async function run(state: State, request: SetupRequest, { progress, signal }: Work): Promise<void> {
    try {
      signal.throwIfAborted()
      state.status = 'running'
      state.result = await setUp(lab, request, progress, signal)
      state.error =
        state.result.models.flatMap((model) => (model.how === 'failed' ? model.problem : [])).join('\n') || null
      state.status = state.error ? 'failed' : 'finished'
    } catch (error) {
      state.status = signal.aborted ? 'cancelled' : 'failed'
      state.error = signal.aborted ? null : messageOf(error)
    }
  }
  function described(job: Job): SetupJob {
    const state = jobs.get(job)!
    return { id: job.id, ...state, progress: state.status === 'running' ? job.progress() : null }
  }

  return {
    start(request) {
      const models = requestedModels(request).map((name) => sourceOf(name).name)
      const state: State = { models, status: 'queued', error: null, result: null }
      const job = lab.start((work) => queue.add(() => run(state, request, work)))
      jobs.set(job, state)
      return described(job)
    },
    list: () => [...jobs.keys()].map(described).reverse(),
    cancel(id) {
      const [job, state] = [...jobs].find(([each]) => each.id === id) ?? []
      if (!job) throw new InputError(`There is no set-up job "${id}".`)
      if (state?.status === 'queued') state.status = 'cancelled'
      void job.cancel()
      return described(job)
    },
  }
}
