import { LRUCache } from 'lru-cache'
import { validate } from '../../../datasets/validate.ts'
import { InputError } from '../../../foundation/errors.ts'
import { hashOf } from '../../../foundation/hash.ts'
import { duelMethodNamed } from '../../../methods/method-choice.ts'
import type { Explanation, Judge, Reasons } from '../../../methods/types.ts'
import type { Database } from '../../../store/database.ts'
import { listQueryInputs } from '../../../store/inspection.ts'
import { findSubject } from '../../../store/subjects.ts'
import { findTrial, readRounds, type StoredRound, type Trial } from '../../../store/trials.ts'
import { startTrialDriver } from '../play/trial-driver.ts'
import { storedResponses } from '../play/responses.ts'

/** The method's state before each round of a query, and after the last. */
export type States = { explanation: Explanation | null; reasons: Reasons | null }[]

/** Asked only if the method would play on where the stored trial stopped early. */
const absentJudge: Judge = { compare: async () => ({ choice: 'none', cause: 'not played' }) }

/** A method learns from query to query, so a recent trial's replay goes on from where it stopped. */
const replays = new LRUCache<string, { done: States[]; rest: AsyncGenerator<States, void> }>({ max: 8 })

/** Call it for one query at a time. */
export async function replayedStates(db: Database, trialId: string, query: number): Promise<States> {
  const trial = findTrial(db, trialId)
  const rounds = trial ? listQueryInputs(db, trial.subjectId).map((each) => readRounds(db, trialId, each.query)) : []
  if (!trial || !rounds[query]) throw new InputError('This lab has no such trial or query.')
  // A retry plays a trial again under the same id.
  const key = hashOf(trialId, rounds)
  const { done, rest } = replays.get(key) ?? { done: [], rest: replay(db, trial, rounds) }
  // One that throws cannot go on, and is not put back.
  replays.delete(key)
  while (done.length <= query) done.push((await rest.next()).value!)
  replays.set(key, { done, rest })
  return done[query]
}

async function* replay(db: Database, trial: Trial, rounds: StoredRound[][]): AsyncGenerator<States, void> {
  const subject = findSubject(db, trial.subjectId)!
  const definition = subject.pool.cause === null && duelMethodNamed(trial.method)
  const options = definition && (validate(definition.options, trial.options, 'The stored trial') as Trial['options'])
  const driver = options && (await startTrialDriver(subject, { ...trial, options }))
  for (const [query, { responseSet, reference }] of subject.queries.entries()) {
    if (!driver || reference === null) {
      yield [{ explanation: null, reasons: null }]
      continue
    }
    const states: States = []
    const read = storedResponses(db, responseSet)
    await driver.play(query, {
      judge: absentJudge,
      stored: rounds[query],
      read: async (persona) => (await read(persona)).text,
      onState: (explanation, reasons) => states.push({ explanation, reasons }),
    })
    yield states.slice(0, rounds[query].length + 1)
  }
}
