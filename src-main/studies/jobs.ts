import { randomUUID } from 'node:crypto'
import { InputError, Interruption, messageOf } from '../foundation/errors.ts'
import type { Progress } from '../foundation/progress.ts'
import { timeLeftEstimator } from '../foundation/time-left.ts'
import type { Lab } from '../store/lab.ts'
import type { Work } from './judging.ts'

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
  const states = new Map<string, JobState>()
  const running = new Map<string, { controller: AbortController; ended: Promise<unknown> }>()

  async function stop(study: string, id?: string): Promise<void> {
    if (id !== undefined && id !== states.get(study)?.id) return
    const job = running.get(study)
    job?.controller.abort(new Interruption('Stopped.'))
    await job?.ended
    states.delete(study)
  }
  lab.onClose(async () => void (await Promise.all([...running.keys()].map((study) => stop(study)))))

  return {
    start(study, stage, run) {
      if (running.has(study)) throw new InputError('This study is busy. Wait for its work to end, or stop that.')
      const id = randomUUID()
      const controller = new AbortController()
      const timeLeft = timeLeftEstimator()
      const progress = (now: Progress): void =>
        void states.set(study, { id, status: 'running', progress: now, secondsLeft: timeLeft(now) })
      progress({ stage, done: 0, total: 1 })
      const ended = run({ progress, signal: controller.signal })
        .then(
          () => states.delete(study),
          (error: unknown) => states.set(study, { id, status: 'failed', message: messageOf(error) }),
        )
        .finally(() => running.delete(study))
      running.set(study, { controller, ended })
    },
    isBusy: () => running.size > 0,
    stateOf: (study) => states.get(study) ?? null,
    stop,
  }
}
