// What the data tables share: they go user by user, over the users that the report counts.
import { sort } from 'd3'
import { z } from 'zod'
import { cached } from '../../../foundation/cache.ts'
import { sweepColumns } from '../../../reports/data-tables/sweep.ts'
import { integer, text, type Column, type Contents } from '../../../reports/data-tables/table.ts'
import { parseStored } from '../../../reports/stored.ts'
import type { Database } from '../../../store/database.ts'
import { listRunUsers, listUserTrials, type TrialRow, type UserKey } from '../../../store/results.ts'
import { readRunDocument, type Run } from '../../../store/runs.ts'
import { findSubject, readResponses, type Subject } from '../../../store/subjects.ts'
import { storedFeedback } from '../scores/results.ts'

export interface StoredUser extends UserKey {
  trials: TrialRow[]
  subject: Subject
  feedback: ReturnType<ReturnType<typeof storedFeedback>>
  /** Null if it failed, or was never generated. */
  response(query: number, persona: number): string | null
}

export interface OfUser {
  user: StoredUser
}

export interface OfQuery extends OfUser {
  trial: Pick<TrialRow, 'label' | 'method' | 'seed'>
  /** From 0. */
  query: number
}

const conditionsSchema = z
  .array(
    z.object({ condition: z.string(), values: z.record(z.string(), z.union([z.string(), z.number()])).default({}) }),
  )
  .default([])

/** A user's conditions stand together, so that a reader which infers types from the first rows meets them all. */
export function byUser<Item extends OfUser>(
  db: Database,
  run: Run,
  itemsOf: (user: StoredUser) => Iterable<Item>,
  columns: Column<Item>[],
): Contents<Item> {
  const conditions = parseStored(run.id, 'conditions', conditionsSchema, readRunDocument(db, run.id, 'conditions'))
  const feedbackOf = storedFeedback(db, run)
  const users = sort(
    listRunUsers(db, run.id),
    ({ dataset }) => dataset,
    ({ user }) => user,
  )
  return {
    columns: [
      text('source', () => run.source),
      ...sweepColumns(conditions).map((column) => ({ ...column, of: ({ user }: Item) => column.of(user) })),
      text('dataset', ({ user }) => user.dataset),
      text('user', ({ user }) => user.user),
      ...columns,
    ],
    parts: users.map((key) => () => itemsOf({ ...readUser(db, run, key), feedback: feedbackOf(key.condition) })),
  }
}

/** `method` is the label, so that grouping by it never pools two variants of one method. */
export const queryColumns: Column<OfQuery>[] = [
  text('method', ({ trial }) => trial.label),
  text('baseMethod', ({ trial }) => trial.method),
  integer('seed', ({ trial }) => trial.seed),
  integer('query', ({ query }) => query + 1),
]

export function queryOf({ user, query }: OfQuery): Subject['queries'][number] {
  return user.subject.queries[query]
}

function readUser(db: Database, run: Run, { condition, dataset, user }: UserKey): Omit<StoredUser, 'feedback'> {
  const trials = listUserTrials(db, run.id, { condition, dataset, user })
  const subject = findSubject(db, trials[0].subjectId)!
  const responses = cached(subject.queries.length, (query: number) =>
    readResponses(db, subject.queries[query].responseSet),
  )
  return {
    condition,
    dataset,
    user,
    trials,
    subject,
    response: (query, persona) => responses(query).get(persona) ?? null,
  }
}
