import { InputError, messageOf } from '../foundation/errors.ts'
import type { Job } from '../foundation/job.ts'
import type { Progress, Work } from '../foundation/progress.ts'
import type { Lab } from '../store/lab.ts'

export type JobState = { id: string } & (
  { status: 'running'; progress: Progress; secondsLeft: number | null } | { status: 'failed'; message: string }
)

/** A study's background work, a rehearsal or the model judge: one at a time. */
export interface Jobs {
  start(study: string, stage: string, run: (work: Work) => Promise<void>): void
  isBusy(): boolean
  stateOf(study: string): JobState | null
  /** Resolves once the job has closed every vault. With an id, it stops no other job than that one. */
  stop(study: string, id?: string): Promise<void>
}

export function createJobs(lab: Lab): Jobs {
  const running = new Map<string, Job>()
  const failures = new Map<string, JobState>()

  function stateOf(study: string): JobState | null {
    const job = running.get(study)
    if (!job) return failures.get(study) ?? null
    const { secondsLeft, ...progress } = job.progress()!
    return { id: job.id, status: 'running', progress, secondsLeft }
  }

  return {
    stateOf,
    isBusy: () => running.size > 0,
    start(study, stage, run) {
      if (running.has(study)) throw new InputError('This study is busy. Wait for its work to end, or stop that.')
      failures.delete(study)
      const job: Job = lab.start((work) => {
        work.progress({ stage, done: 0, total: 1 })
        return run(work)
          .catch((error: unknown) => failures.set(study, { id: job.id, status: 'failed', message: messageOf(error) }))
          .finally(() => running.delete(study))
      })
      running.set(study, job)
    },
    async stop(study, id) {
      if (id !== undefined && id !== stateOf(study)?.id) return
      await running.get(study)?.cancel()
      failures.delete(study)
    },
  }
}
