import type { Database } from './database.ts'
import type { Answer } from './trials.ts'

/** One user of one data set, under one condition of a run. */
export interface UserKey {
  condition: string
  dataset: string
  user: string
}

/** An answer in its place in a run, without its text. */
export interface AnswerRow extends UserKey, Omit<Answer, 'text' | 'byRound'> {
  trialId: string
  label: string
  method: string
  seed: number
  query: number
  /** JSON. */
  byRound: string
}

export interface TrialRow {
  id: string
  label: string
  method: string
  seed: number
  backend: string | null
  device: string | null
  subjectId: string
  poolId: string
}

const ofUser = 'r.run_id = @runId AND r.condition = @condition AND r.dataset = @dataset AND r.user = @user'

/** By name, so that no digit of a result depends on the order in which users finished. */
export function listRunUsers(db: Database, runId: string): (UserKey & { trials: number })[] {
  return db
    .prepare<[string], UserKey & { trials: number }>(
      `SELECT condition, dataset, user, count(*) AS trials FROM run_trials WHERE run_id = ?
       GROUP BY condition, dataset, user ORDER BY condition, dataset, user`,
    )
    .all(runId)
}

export function listUserTrials(db: Database, runId: string, user: UserKey): TrialRow[] {
  return db
    .prepare<[object], TrialRow>(
      `SELECT t.id, r.label, t.method, r.seed, t.backend, t.device, s.id AS subjectId, s.pool_id AS poolId
       FROM run_trials r JOIN trials t ON t.id = r.trial_id JOIN subjects s ON s.id = t.subject_id
       WHERE ${ofUser} ORDER BY r.label, r.seed`,
    )
    .all({ ...user, runId })
}

export function listUserAnswers(db: Database, runId: string, user: UserKey): AnswerRow[] {
  const answers = db
    .prepare<[object], AnswerRow>(
      `SELECT r.condition, r.dataset, r.user, r.label, t.method, r.seed, a.query, a.cause, a.persona,
         a.win_cause AS winCause, a.by_round AS byRound, a.generations, a.duels, a.undecided,
         a.algorithm_ms AS algorithmMilliseconds, a.model_ms AS modelMilliseconds, t.id AS trialId
       FROM run_trials r JOIN trials t ON t.id = r.trial_id JOIN answers a ON a.trial_id = t.id
       WHERE ${ofUser} ORDER BY r.label, r.seed, a.query`,
    )
    .all({ ...user, runId })
  const scoresOf = db
    .prepare<[string], [number, string, number]>('SELECT query, metric, value FROM scores WHERE trial_id = ?')
    .raw()
  const keys = "SELECT value ->> 'key', value ->> 'name' FROM runs, json_each(manifest, '$.metrics') WHERE runs.id = ?"
  const named = db.prepare<[string], [string, string]>(keys).raw().all(runId)
  for (const [trialId, own] of Map.groupBy(answers, (answer) => answer.trialId)) {
    const byQuery = Map.groupBy(scoresOf.all(trialId), ([query]) => query)
    for (const answer of own) {
      answer.scores = {}
      for (const [, metric, value] of byQuery.get(answer.query) ?? []) answer.scores[metric] = value
      for (const [key, name] of named) if (key in answer.scores) answer.scores[name] = answer.scores[key]
    }
  }
  return answers
}

/** SQL for one metric's score of the row of "answers" that goes by the alias. Both are the code's own words. */
export function scoreSql(alias: string, metric: 'rougeL' | 'similarity' | 'winRate'): string {
  return `(SELECT value FROM scores WHERE trial_id = ${alias}.trial_id AND query = ${alias}.query AND metric = '${metric}')`
}

/** One for each of a trial's duels that had no verdict. */
export function undecidedCauses(db: Database, trialId: string): string[] {
  return db
    .prepare<[string], string>('SELECT cause FROM duels WHERE trial_id = ? AND cause IS NOT NULL')
    .pluck()
    .all(trialId)
}

/** Distinct challengers over duels played. Null for a trial with no duel. */
export function explorationRate(db: Database, trialId: string): number | null {
  return db
    .prepare<[string], number | null>(
      'SELECT 1.0 * count(DISTINCT challenger) / count(*) FROM duels WHERE trial_id = ?',
    )
    .pluck()
    .get(trialId)!
}

/** A run's documents whose names start with the prefix, as JSON by name. */
export function readDocumentsNamed(db: Database, runId: string, prefix: string): Map<string, string> {
  const rows = db
    .prepare<[object], [string, string]>(
      `SELECT name, document FROM run_documents
       WHERE run_id = @runId AND name >= @prefix AND name < @prefix || char(1114111)`,
    )
    .raw()
    .all({ runId, prefix })
  return new Map(rows)
}
