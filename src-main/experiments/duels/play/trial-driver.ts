import type { Backend } from '../../../methods/backend/loaded.ts'
import { startDriver } from '../../../methods/driver.ts'
import type { PlayedQuery, QueryHost } from '../../../methods/loop.ts'
import type { Judge, PlayedRound } from '../../../methods/types.ts'
import type { Subject } from '../../../store/subjects.ts'
import type { Trial } from '../../../store/trials.ts'

export interface TrialDriver {
  ranOn: Backend | null
  /** Queries are played in order. */
  play(
    query: number,
    tools: Omit<QueryHost, 'compare'> & { judge: Judge; stored?: PlayedRound[] },
  ): Promise<PlayedQuery>
}

/** Depends on the user's name and the seed alone, so that methods meet the same shuffle, sides and noise. */
export function streamOf(subject: Pick<Subject, 'name'>, trial: Pick<Trial, 'seed'>): string {
  return `${subject.name}:${trial.seed}`
}

/** The driver of one trial, whose queries are named by their position. */
export async function startTrialDriver(subject: Subject, trial: Trial): Promise<TrialDriver> {
  const { method: name, options, rounds } = trial
  const personas = subject.pool.personas.map(({ embedding }) => embedding)
  const context = { personas, history: subject.history, rounds, stream: streamOf(subject, trial) }
  const driver = await startDriver([{ choice: { name, options }, context, shuffle: true }])
  return {
    ranOn: driver.ranOn,
    play(index, { judge, stored, ...host }) {
      const { input, embedding } = subject.queries[index]
      return driver.play(
        { index, input, embedding, rounds, stored },
        { ...host, compare: (duel) => judge.compare(duel) },
      )
    },
  }
}
