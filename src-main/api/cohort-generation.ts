import { randomUUID } from 'node:crypto'
import { InputError, messageOf } from '../foundation/errors.ts'
import type { Progress } from '../foundation/progress.ts'
import { timeLeftEstimator } from '../foundation/time-left.ts'
import { generateCohort, type Generated, type GenerationRequest } from '../experiments/likebench/cohort/generate.ts'
import type { Lab } from '../store/lab.ts'

export type Generation =
  | { id: string; status: 'running'; progress: Progress & { secondsLeft: number | null } }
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
  let state: Generation = { status: 'idle' }
  let stopper = new AbortController()
  let work: Promise<unknown> = Promise.resolve()

  async function stop({ id }: { id?: string } = {}): Promise<Generation> {
    if (id !== undefined && state.status !== 'idle' && state.id !== id) return state
    stopper.abort()
    await work
    return (state = { status: 'idle' })
  }
  lab.onClose(async () => void (await stop()))

  function start(request: GenerationRequest): Generation {
    if (state.status === 'running') throw new InputError('A cohort is being written. Wait for it, or stop it first.')
    stopper = new AbortController()
    const id = randomUUID()
    state = { id, status: 'running', progress: { stage: 'Finding the model', done: 0, total: 0, secondsLeft: null } }
    const timeLeft = timeLeftEstimator()
    const progress = (now: Progress): void => {
      if (state.status === 'running') state.progress = { ...now, secondsLeft: timeLeft(now) }
    }
    work = generateCohort(lab, request, { progress, signal: stopper.signal }).then(
      (result) => (state = { id, status: 'finished', result }),
      (error: unknown) => (state = { id, status: 'failed', error: messageOf(error) }),
    )
    return state
  }

  return { start, state: () => state, stop }
}
