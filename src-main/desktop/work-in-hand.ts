import type { Dispatch } from '../api/dispatch.ts'
import type { OutputOf, RouteName } from '../api/routes.ts'

export type ListedRun = OutputOf<'runs.list'>[number]

export interface WorkInHand {
  runs: ListedRun[]
  /** A sentence for each other kind of work under way, saying what closing does to it. */
  others: string[]
}

/** A stuck engine must not keep the window from closing. */
const deadlineMilliseconds = 2000

/** While the engine is busy or restarts, its last answers stand. */
export function workTracker(dispatch: Dispatch): () => Promise<WorkInHand> {
  const known = new Map<RouteName, unknown>()
  return () => workInHand(dispatch, known)
}

async function workInHand(dispatch: Dispatch, known: Map<RouteName, unknown>): Promise<WorkInHand> {
  const late = new Promise<null>((resolve) => setTimeout(resolve, deadlineMilliseconds, null))
  async function ask<Name extends RouteName>(name: Name): Promise<OutputOf<Name> | undefined> {
    const answer = await Promise.race([dispatch(name, {}, 'researcher'), late])
    if (answer?.ok) known.set(name, answer.value)
    return known.get(name) as OutputOf<Name> | undefined
  }
  const [runs = [], studyIsBusy, cohort, setups] = await Promise.all([
    ask('runs.list'),
    ask('studies.busy'),
    ask('cohorts.generation'),
    ask('models.jobs'),
  ])
  const others = [
    studyIsBusy && 'A study is at work: its model judge can go on later, but a rehearsal is discarded.',
    cohort?.status === 'running' && 'A cohort is being written: the same request resumes it.',
    setups?.some(isActive) && 'A model is being set up: what has been downloaded is kept.',
  ]
  return { runs, others: others.filter((sentence) => typeof sentence === 'string') }
}

export function isActive({ status }: { status: string }): boolean {
  return status === 'running' || status === 'queued'
}
