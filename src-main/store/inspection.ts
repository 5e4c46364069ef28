// The texts behind the numbers.
import { sum } from 'd3'
import type { Database } from './database.ts'
import { scoreSql, type UserKey } from './results.ts'

/** Narrows a run's answers. Queries and rounds count from 0. With `round`, an answer is the response held after that round. */
export interface AnswerFilter extends Partial<UserKey> {
  label?: string
  seed?: number
  query?: number
  round?: number
  persona?: number
  failed?: boolean
  /** Of the failure. */
  cause?: string
  /** Only the answers that have a score on this stored metric. */
  scored?: string
  /** Only the queries on which this other method has such a score too, under any seed. */
  pairedWith?: string
  /** Only the queries on which the same method has such a score under this other condition too. */
  pairedUnder?: string
}

/** "ahead" and "behind" go by the lead over another method's answer to the same query. */
export const answerOrders = ['user', 'best', 'worst', 'ahead', 'behind'] as const
export type AnswerOrder = (typeof answerOrders)[number]

export interface ListedAnswer extends UserKey {
  trialId: string
  label: string
  seed: number
  query: number
  score: number | null
}

export interface AnswerText {
  cause: string | null
  persona: number | null
  text: string | null
  rougeL: number | null
  similarity: number | null
  win: number | null
  input: string
  reference: string | null
  referenceSource: 'data' | 'model-written'
  responseSet: string
}

const filterColumns = {
  condition: 'r',
  dataset: 'r',
  user: 'r',
  label: 'r',
  seed: 'r',
  query: 'a',
  persona: 'a',
  cause: 'a',
}

const ofPlace = '(o.run_id, o.condition, o.dataset, o.user) = (r.run_id, r.condition, r.dataset, r.user)'

/** Conditions on a run's trial `r` and on `a`, which is one of its answers or scores. */
function testsOf(filter: AnswerFilter): string {
  const scored = filter.scored === undefined ? "'rougeL'" : '@scored'
  return [
    'r.run_id = @runId',
    ...Object.entries(filterColumns)
      .filter(([column]) => filter[column as keyof AnswerFilter] !== undefined)
      .map(([column, table]) => `${table}.${column} = @${column}`),
    filter.scored !== undefined &&
      'EXISTS (SELECT 1 FROM scores s WHERE (s.trial_id, s.query, s.metric) = (a.trial_id, a.query, @scored))',
    filter.pairedWith !== undefined &&
      `EXISTS (SELECT 1 FROM run_trials o CROSS JOIN scores s ON s.trial_id = o.trial_id
        WHERE ${ofPlace} AND o.label = @pairedWith AND s.query = a.query AND s.metric = ${scored})`,
    filter.pairedUnder !== undefined &&
      `EXISTS (SELECT 1 FROM run_trials o CROSS JOIN scores s ON s.trial_id = o.trial_id
        WHERE (o.run_id, o.condition, o.dataset, o.user, o.label) = (r.run_id, @pairedUnder, r.dataset, r.user, r.label)
          AND s.query = a.query AND s.metric = ${scored})`,
  ]
    .filter(Boolean)
    .join(' AND ')
}

/** Those with an answer that did not fail, who are the units of a mean. */
export function countScoredUsers(db: Database, runId: string, filter: AnswerFilter): number {
  if (filter.failed) return 0
  return db
    .prepare<[object], number>(
      `SELECT count(*) FROM (SELECT DISTINCT r.dataset, r.user FROM run_trials r WHERE r.run_id = @runId AND EXISTS (
         SELECT 1 FROM answers a WHERE a.trial_id = r.trial_id AND a.cause IS NULL AND ${testsOf(filter)}))`,
    )
    .pluck()
    .get({ ...filter, runId })!
}

export function countFailedAnswers(db: Database, runId: string, filter: AnswerFilter): number {
  return db
    .prepare<[object], number>(
      `SELECT count(*) FROM run_trials r CROSS JOIN answers a INDEXED BY failed_answers ON a.trial_id = r.trial_id
       WHERE a.cause IS NOT NULL AND ${testsOf(filter)}`,
    )
    .pluck()
    .get({ ...filter, runId })!
}

export function pageOfAnswers(
  db: Database,
  runId: string,
  filter: AnswerFilter,
  page: { order: AnswerOrder; against?: string; offset: number; limit: number },
): { total: number; answers: ListedAnswer[] } {
  const from = (table: string, test: string): string =>
    `FROM run_trials r CROSS JOIN ${table} ON a.trial_id = r.trial_id WHERE ${testsOf(filter)} AND ${test}`
  const scoreOf = (alias: string): string =>
    filter.round === undefined ? scoreSql(alias, 'rougeL') : `${alias}.by_round ->> CAST(@round AS INTEGER)`
  // Where no other column of an answer is needed, reading the scores in a row is three times as quick as looking each up.
  const parts =
    filter.failed || [filter.round, filter.persona, filter.cause].some((value) => value !== undefined)
      ? [{ score: scoreOf('a'), rows: from('answers a', filter.failed ? 'a.cause IS NOT NULL' : 'TRUE') }]
      : [
          { score: 'a.value', rows: from('scores a', "a.metric = 'rougeL'") },
          { score: 'NULL', rows: from('answers a INDEXED BY failed_answers', 'a.cause IS NOT NULL') },
        ]
  const rival = `(SELECT ${filter.round === undefined ? 'b.value' : scoreOf('b')} FROM run_trials o
    JOIN ${filter.round === undefined ? "scores b ON b.metric = 'rougeL' AND" : 'answers b ON'} b.trial_id = o.trial_id
    WHERE (o.run_id, o.condition, o.dataset, o.user, o.label, o.seed, b.query)
      = (r.run_id, r.condition, r.dataset, r.user, @against, r.seed, a.query))`
  const order = `ORDER BY ${page.order === 'user' ? '' : 'rank NULLS LAST,'} condition, dataset, user, query, label, seed`
  const rankOf = (score: string): string =>
    ({
      user: 'NULL',
      best: `-(${score})`,
      worst: score,
      ahead: `${rival} - (${score})`,
      behind: `(${score}) - ${rival}`,
    })[page.order]
  const values = { ...filter, ...page, against: page.against ?? null, runId }
  const firstOfEach = parts.map(
    ({ score, rows }) => `SELECT * FROM (SELECT r.trial_id AS trialId, r.condition, r.dataset, r.user, r.label, r.seed,
      a.query, ${score} AS score, ${rankOf(score)} AS rank ${rows} ${order} LIMIT @limit + @offset)`,
  )
  return {
    total: sum(parts, ({ rows }) => db.prepare<[object], number>(`SELECT count(*) ${rows}`).pluck().get(values)),
    answers: db
      .prepare<[object], ListedAnswer>(`${firstOfEach.join(' UNION ALL ')} ${order} LIMIT @limit OFFSET @offset`)
      .all(values),
  }
}

export function readAnswerText(db: Database, trialId: string, query: number): AnswerText | undefined {
  return db
    .prepare<[string, number], AnswerText>(
      `SELECT a.cause, a.persona, coalesce(a.text, p.text) AS text, ${scoreSql('a', 'rougeL')} AS rougeL,
         ${scoreSql('a', 'similarity')} AS similarity, ${scoreSql('a', 'winRate')} AS win, q.input,
         q.reference, q.reference_source AS referenceSource, q.response_set AS responseSet
       FROM answers a JOIN trials t ON t.id = a.trial_id
       JOIN queries q ON q.subject_id = t.subject_id AND q.query = a.query
       LEFT JOIN responses p ON p.response_set = q.response_set AND p.persona = a.persona
       WHERE a.trial_id = ? AND a.query = ?`,
    )
    .get(trialId, query)
}

export function listQueryInputs(db: Database, subjectId: string): { query: number; input: string }[] {
  return db
    .prepare<[string], { query: number; input: string }>(
      'SELECT query, input FROM queries WHERE subject_id = ? ORDER BY query',
    )
    .all(subjectId)
}

export function readPersonaText(db: Database, poolId: string, persona: number): string | null {
  const query = 'SELECT text FROM personas WHERE pool_id = ? AND persona = ?'
  return db.prepare<[string, number], string>(query).pluck().get(poolId, persona) ?? null
}

/** What each persona did over all of a trial's queries. A tie is half a win. */
export function personaRecords(
  db: Database,
  trialId: string,
): { persona: number; duels: number; wins: number; returned: number }[] {
  return db
    .prepare<[object], { persona: number; duels: number; wins: number; returned: number }>(
      `SELECT persona, sum(duel) AS duels, total(win) AS wins, sum(1 - duel) AS returned FROM (
         SELECT champion AS persona, 1 AS duel, (verdict = 'champion') + 0.5 * (verdict = 'tie') AS win
         FROM duels WHERE trial_id = @trialId
         UNION ALL SELECT challenger, 1, (verdict = 'challenger') + 0.5 * (verdict = 'tie') FROM duels WHERE trial_id = @trialId
         UNION ALL SELECT persona, 0, 0 FROM answers WHERE trial_id = @trialId AND persona IS NOT NULL
       ) GROUP BY persona`,
    )
    .all({ trialId })
}

/** Null if it failed, or was never generated. */
export function readResponseText(db: Database, responseSet: string, persona: number): string | null {
  const text = db
    .prepare<[string, number], string>('SELECT text FROM responses WHERE response_set = ? AND persona = ?')
    .pluck()
    .get(responseSet, persona)
  return text ?? null
}
