import { InputError, messageOf } from '../../../foundation/errors.ts'
import type { Job } from '../../../foundation/job.ts'
import type { TimedProgress } from '../../../foundation/progress.ts'
import { generateCohort, type Generated, type GenerationRequest } from './generate.ts'
import type { Lab } from '../../../store/lab.ts'

export type Generation =
  | { id: string; status: 'running'; progress: TimedProgress }
  | { id: string; status: 'finished'; result: Generated }
  | { id: string; status: 'failed'; error: string }
  | { status: 'idle' }

export interface BackgroundGeneration {
  start(request: GenerationRequest): Generation
  state(): Generation
  /**
   * Stops the work, or dismisses its result. Replies stay stored, so the same request resumes. An `id` that is not the
   * present generation's, as an older window would send, changes nothing.
   */
  stop(named?: { id?: string }): Promise<Generation>
}

/** One cohort at a time is written in the background, for as long as the lab is open. */
export function backgroundGeneration(lab: Lab): BackgroundGeneration {
  let current: { job: Job; outcome?: Generation } | undefined

  function state(): Generation {
    if (!current) return { status: 'idle' }
    const { job, outcome } = current
    const progress = job.progress() ?? { stage: 'Finding the model', done: 0, total: 0, secondsLeft: null }
    return outcome ?? { id: job.id, status: 'running', progress }
  }

  return {
    state,
    start(request) {
      if (state().status === 'running')
        throw new InputError('A cohort is being written. Wait for it, or stop it first.')
      const job = lab.start((work) => generateCohort(lab, request, work))
      const started: typeof current = (current = { job })
      job.result.then(
        (result) => (started.outcome = { id: job.id, status: 'finished', result }),
        (error: unknown) => (started.outcome = { id: job.id, status: 'failed', error: messageOf(error) }),
      )
      return state()
    },
    async stop({ id = current?.job.id } = {}) {
      if (current?.job.id === id) await current?.job.cancel()
      if (current?.job.id === id) current = undefined
      return state()
    },
  }
}
