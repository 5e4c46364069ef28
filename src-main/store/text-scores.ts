// The scores of metrics that need only texts. They are added to finished trials, under a key that stands for the metric's code.
import { prepared, type Database } from './database.ts'
import type { UserKey } from './results.ts'
import { listRuns, updateRun } from './runs.ts'

export interface AnswerTexts {
  query: number
  input: string
  response: string
  reference: string
}

/** Null means that the metric does not apply, and a text is the cause of its failure. */
export type TextScore = number | null | string

const ofAnswer = 'trial_id = a.trial_id AND metric = @key AND query = a.query'
const failedOfRun = `run_trials JOIN missing_scores USING (trial_id)
  WHERE run_id = @run AND cause IS NOT NULL
  AND metric IN (SELECT value ->> 'key' FROM runs, json_each(manifest, '$.metrics') 
    WHERE runs.id = @run AND value ->> 'isInherited' IS NOT 1)`

/** A trial's answers that did not fail. With a `key`, only those that this metric has yet to meet. */
export function answerTexts(db: Database, trialId: string, key: string | null = null): AnswerTexts[] {
  return db
    .prepare<[object], AnswerTexts>(
      `SELECT a.query, q.input, coalesce(a.text, r.text) AS response, q.reference
       FROM answers a JOIN trials t ON t.id = a.trial_id
       JOIN queries q ON q.subject_id = t.subject_id AND q.query = a.query
       LEFT JOIN responses r ON r.response_set = q.response_set AND r.persona = a.persona
       WHERE a.trial_id = @trialId AND a.cause IS NULL
       AND NOT EXISTS (SELECT 1 FROM scores WHERE ${ofAnswer})
       AND NOT EXISTS (SELECT 1 FROM missing_scores WHERE ${ofAnswer})`,
    )
    .all({ trialId, key })
}

export function saveTextScores(
  db: Database,
  scores: { trialId: string; query: number; key: string; score: TextScore }[],
): void {
  const [scored, missing] = ['scores', 'missing_scores'].map((table) =>
    // Another run may have scored the same trial first.
    db.prepare(`INSERT OR IGNORE INTO ${table} VALUES (@trialId, @query, @key, @score)`),
  )
  db.transaction(() => scores.forEach((row) => (typeof row.score === 'number' ? scored : missing).run(row))).immediate()
}

/** One for each answer of the trial that one of the metrics failed on. */
export function metricFailures(db: Database, trialId: string, keys: string[]): { query: number; cause: string }[] {
  return prepared<[string, string], { query: number; cause: string }>(
    db,
    `SELECT query, cause FROM missing_scores
       WHERE trial_id = ? AND cause IS NOT NULL AND metric IN (SELECT value FROM json_each(?))`,
  ).all(trialId, JSON.stringify(keys))
}

export function usersWithMetricFailures(db: Database, run: string): UserKey[] {
  return db.prepare<[object], UserKey>(`SELECT DISTINCT condition, dataset, user FROM ${failedOfRun}`).all({ run })
}

/** Other runs with such a metric keep its scores and failures as they are, under a key with the suffix. */
export function forgetMetricFailures(db: Database, run: string, suffix: string): void {
  for (const key of db.prepare<[object], string>(`SELECT DISTINCT metric FROM ${failedOfRun}`).pluck().all({ run })) {
    const others = listRuns(db).filter(
      ({ id, manifest }) => id !== run && manifest.metrics?.some((each) => each.key === key),
    )
    if (others.length === 0) continue
    for (const [table, column] of Object.entries({ scores: 'value', missing_scores: 'cause' })) {
      db.prepare(
        `INSERT INTO ${table} SELECT trial_id, query, metric || ?, ${column} FROM ${table} WHERE metric = ?`,
      ).run(suffix, key)
    }
    for (const { id, manifest } of others) {
      const metrics = manifest.metrics!.map((each) => (each.key === key ? { ...each, key: key + suffix } : each))
      updateRun(db, id, { manifest: { ...manifest, metrics } })
    }
  }
  db.prepare(
    `DELETE FROM missing_scores WHERE (trial_id, metric, query) IN (SELECT trial_id, metric, query FROM ${failedOfRun})`,
  ).run({ run })
}
