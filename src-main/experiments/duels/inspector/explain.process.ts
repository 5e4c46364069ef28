import { validate } from '../../../datasets/document.ts'
import { duelMethodNamed } from '../../../methods/method-choice.ts'
import type { Explanation, Judge } from '../../../methods/types.ts'
import { InputError } from '../../../foundation/errors.ts'
import type { Database } from '../../../store/database.ts'
import { openLab } from '../../../store/lab.ts'
import { findSubject } from '../../../store/subjects.ts'
import { findTrial, readRounds } from '../../../store/trials.ts'
import { answerJobs } from '../../../runs/child.ts'
import { startPlayer } from '../play/player.ts'
import { storedResponses } from '../play/responses.ts'
import type { ExplainJob } from './explain.ts'

/** Asked only if the method would play on where the stored trial stopped early. */
const absentJudge: Judge = { compare: async () => ({ choice: 'none', cause: 'not played' }) }

async function replay(db: Database, { trialId, query }: ExplainJob): Promise<(Explanation | null)[]> {
  const trial = findTrial(db, trialId)
  const subject = trial && findSubject(db, trial.subjectId)
  if (!trial || !subject?.queries[query]) throw new InputError('This lab has no such trial or query.')
  const definition = duelMethodNamed(trial.method)
  if (!definition || subject.pool.cause !== null || subject.queries[query].reference === null) return [null]

  const options = validate(definition.options, trial.options, 'The stored trial') as typeof trial.options
  const player = await startPlayer(subject, { ...trial, options })
  const states: (Explanation | null)[] = []
  for (const [index, { responseSet, reference }] of subject.queries.slice(0, query + 1).entries()) {
    if (reference === null) continue
    const read = storedResponses(db, responseSet)
    await player.play(index, {
      judge: absentJudge,
      stored: readRounds(db, trialId, index),
      read: async (persona) => (await read(persona)).text,
      onState: index === query ? (state) => states.push(state) : undefined,
    })
  }
  return states.slice(0, readRounds(db, trialId, query).length + 1)
}

answerJobs(async (job: ExplainJob) => {
  const lab = openLab(job.folder)
  try {
    return await replay(lab.db, job)
  } finally {
    await lab.close()
  }
})
