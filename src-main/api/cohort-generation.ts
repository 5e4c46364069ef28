import { InputError, messageOf } from '../foundation/errors.ts'
import type { Progress } from '../foundation/progress.ts'
import { timeLeftEstimator } from '../foundation/time-left.ts'
import { generateCohort, type Generated, type GenerationRequest } from '../likebench/cohort/generate.ts'
import type { Lab } from '../store/lab.ts'

export type Generation =
  | { status: 'running'; progress: Progress & { secondsLeft: number | null } }
  | { status: 'finished'; result: Generated }
  | { status: 'failed'; error: string }
  | { status: 'idle' }

export interface BackgroundGeneration {
  start(request: GenerationRequest): Generation
  state(): Generation
  /** Stops the work, or dismisses its result. Replies stay stored, so the same request resumes. */
  stop(): Promise<Generation>
}

/** One cohort at a time is written in the background, for as long as the lab is open. */
export function backgroundGeneration(lab: Lab): BackgroundGeneration {
  let state: Generation = { status: 'idle' }
  let stopper = new AbortController()
  let work: Promise<unknown> = Promise.resolve()

  async function stop(): Promise<Generation> {
    stopper.abort()
    await work
    return (state = { status: 'idle' })
  }
  lab.onClose(async () => void (await stop()))

  function start(request: GenerationRequest): Generation {
    if (state.status === 'running') throw new InputError('A cohort is being written. Wait for it, or stop it first.')
    stopper = new AbortController()
    state = { status: 'running', progress: { stage: 'Finding the model', done: 0, total: 0, secondsLeft: null } }
    const timeLeft = timeLeftEstimator()
    const progress = (now: Progress): void => {
      if (state.status === 'running') state.progress = { ...now, secondsLeft: timeLeft(now) }
    }
    work = generateCohort(lab, request, { progress, signal: stopper.signal }).then(
      (result) => (state = { status: 'finished', result }),
      (error: unknown) => (state = { status: 'failed', error: messageOf(error) }),
    )
    return state
  }

  return { start, state: () => state, stop }
}
