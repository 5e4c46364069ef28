import { randomUUID } from 'node:crypto'
import type { Database } from './database.ts'
import { dropCache } from './runs.ts'
import { forgetMetricFailures, usersWithMetricFailures } from './text-scores.ts'

/** A failed call can leave no cause in an answer: an embedding costs a metric, and a response one of scout's candidates. */
const hasFailure = `(
  EXISTS (SELECT 1 FROM answers WHERE trial_id = trials.id AND (cause IS NOT NULL OR win_cause IS NOT NULL OR undecided > 0))
  OR (SELECT owner FROM subjects WHERE id = trials.subject_id) IN (
    SELECT owner FROM calls CROSS JOIN run_calls USING (key)
    WHERE cause IS NOT NULL AND (kind = 'embed' OR purpose = 'response') AND run_id = @run
  )
)`
const failedOfRun = `SELECT id FROM trials WHERE id IN (SELECT trial_id FROM run_trials WHERE run_id = @run) AND ${hasFailure}`
const listed = 'IN (SELECT value FROM json_each(@ids))'

/** Each table's id, and the columns that refer to it. */
const references = {
  pools: ['pools.id', 'subjects.pool_id'],
  subjects: ['subjects.id', 'queries.subject_id', 'trials.subject_id'],
  trials: [
    'trials.id',
    'duels.trial_id',
    'answers.trial_id',
    'scores.trial_id',
    'missing_scores.trial_id',
    'run_trials.trial_id',
  ],
}

export function hasFailedTrials(db: Database, run: string): boolean {
  return db.prepare(`${failedOfRun} LIMIT 1`).get({ run }) !== undefined || usersWithMetricFailures(db, run).length > 0
}

/**
 * Takes the users with failures out of a run, and frees the ids of the failed trials, subjects and pools, so that they
 * are built anew. Other runs that share those rows keep them, under ids with a suffix. Call it in a transaction.
 */
export function dropFailedTrials(db: Database, run: string): void {
  const select = (sql: string, ids: string[] = []): string[] =>
    db
      .prepare<[object], string>(sql)
      .pluck()
      .all({ run, ids: JSON.stringify(ids) })
  const change = (sql: string, ids: string[]): unknown => db.prepare(sql).run({ run, suffix, ids: JSON.stringify(ids) })
  // This run's own rows may have a suffix already. It is those without that it would meet again.
  const bare = (ids: string[]): string[] => ids.map((id) => id.split('~')[0])

  const suffix = `~${randomUUID().slice(0, 8)}`

  // Their trials stand, and only their missing scores are asked for again.
  const unscored = usersWithMetricFailures(db, run)
  forgetMetricFailures(db, run, suffix)

  const own = select(failedOfRun)
  const ownSubjects = select(`SELECT subject_id FROM trials WHERE id ${listed}`, own)
  const ownPools = select(`SELECT pool_id FROM subjects WHERE id ${listed}`, ownSubjects)
  const pools = select(`SELECT id FROM pools WHERE id ${listed} AND cause IS NOT NULL`, bare(ownPools))
  const subjects = [
    ...select(`SELECT id FROM subjects WHERE pool_id ${listed}`, pools),
    ...select(`SELECT subject_id FROM queries WHERE subject_id ${listed} AND reference IS NULL`, bare(ownSubjects)),
  ]
  const trials = [
    ...select(`SELECT id FROM trials WHERE subject_id ${listed}`, subjects),
    ...select(`SELECT id FROM trials WHERE id ${listed} AND ${hasFailure}`, bare(own)),
  ]

  for (const id of new Set([run, ...select(`SELECT run_id FROM run_trials WHERE trial_id ${listed}`, trials)]))
    dropCache(db, id)
  change(
    `DELETE FROM run_trials WHERE run_id = @run AND (condition, dataset, user) IN (
       SELECT condition, dataset, user FROM run_trials WHERE run_id = @run AND trial_id ${listed})`,
    own,
  )
  const leave = db.prepare('DELETE FROM run_trials WHERE (run_id, condition, dataset, user) = (?, ?, ?, ?)')
  for (const { condition, dataset, user } of unscored) leave.run(run, condition, dataset, user)
  change(`DELETE FROM trials WHERE id ${listed} AND id NOT IN (SELECT trial_id FROM run_trials)`, [...own, ...trials])
  change(`DELETE FROM subjects WHERE id ${listed} AND id NOT IN (SELECT subject_id FROM trials)`, subjects)
  change(`DELETE FROM pools WHERE id ${listed} AND id NOT IN (SELECT pool_id FROM subjects)`, pools)

  db.pragma('defer_foreign_keys = ON')
  // The responses of the pool that is built next are not those of the one that failed.
  const ofPools = `subject_id IN (SELECT id FROM subjects WHERE pool_id ${listed})`
  change(`UPDATE queries SET response_set = response_set || @suffix WHERE ${ofPools}`, pools)
  for (const [name, ids] of Object.entries({ pools, subjects, trials })) {
    for (const [table, column] of references[name as keyof typeof references].map((each) => each.split('.')))
      change(`UPDATE ${table} SET ${column} = ${column} || @suffix WHERE ${column} ${listed}`, ids)
  }
}
