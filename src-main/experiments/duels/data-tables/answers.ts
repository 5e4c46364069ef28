import { integer, number, text, type DataTable } from '../../../reports/data-tables/table.ts'
import { readAnswerText } from '../../../store/inspection.ts'
import { listUserAnswers, type AnswerRow } from '../../../store/results.ts'
import { naivePersona } from '../../../store/subjects.ts'
import { metricFailures } from '../../../store/text-scores.ts'
import { metricsOf } from '../scores/measures.ts'
import { normaliser } from '../scores/user-scores.ts'
import { byUser, queryColumns, queryOf, type OfQuery, type StoredUser } from './users.ts'

interface Item extends OfQuery {
  answer: AnswerRow
  response: string | null
  normalisedRougeL: number | null
}

export const answersTable: DataTable = {
  name: 'answers',
  description: 'One row for each response that a method returned, with its scores and costs.',
  read(db, run) {
    const keys = (run.manifest.metrics ?? []).map(({ key }) => key)
    const metricCause = ({ answer: { trialId, query } }: Item): string | null =>
      metricFailures(db, trialId, keys)
        .flatMap((failure) => (failure.query === query ? failure.cause : []))
        .join('\n') || null
    function itemsOf(user: StoredUser): Item[] {
      const answers = listUserAnswers(db, run.id, user)
      const normalised = normaliser(answers)
      return answers.map((answer) => {
        const { trialId, query, persona } = answer
        const response = persona === null ? readAnswerText(db, trialId, query)!.text : user.response(query, persona)
        return { user, trial: answer, query, answer, response, normalisedRougeL: normalised(answer) }
      })
    }
    return byUser<Item>(db, run, itemsOf, [
      ...queryColumns,
      text('status', ({ answer }) => (answer.cause === null ? 'scored' : 'failed')),
      text('cause', ({ answer }) => answer.cause),
      text('input', (item) => queryOf(item).input),
      text('reference', (item) => queryOf(item).reference),
      text('referenceSource', (item) => queryOf(item).referenceSource),
      // The store may hold a response that a later retry got, which this answer never had.
      text('response', ({ answer, response }) => (answer.cause === null ? response : null)),
      integer('persona', ({ answer }) => (answer.persona === naivePersona ? null : answer.persona)),
      ...metricsOf(run).map(({ name }) => number(name, ({ answer }: Item) => answer.scores[name], 'metrics')),
      number('normalisedRougeL', (item) => item.normalisedRougeL),
      text('winCause', ({ answer }) => answer.winCause),
      text('metricCause', metricCause),
      integer('generations', ({ answer }) => answer.generations),
      integer('duels', ({ answer }) => answer.duels),
      integer('undecided', ({ answer }) => answer.undecided),
      number('algorithmMs', ({ answer }) => answer.algorithmMilliseconds),
      number('modelMs', ({ answer }) => answer.modelMilliseconds),
    ])
  },
}
