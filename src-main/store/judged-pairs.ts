// The answers that an evaluator compared with the naive response.
import type { Database } from './database.ts'
import { readAnswerText, readResponseText } from './inspection.ts'
import type { UserKey } from './results.ts'
import { naivePersona } from './subjects.ts'

/** One answer, by what stays the same when its run is imported. Queries count from 0. */
export interface PairKey extends UserKey {
  label: string
  seed: number
  query: number
}

export type JudgedPair = PairKey & { method: string; win: number }

/** In an order that no score bears on. */
export function listJudgedPairs(db: Database, runId: string): JudgedPair[] {
  return db
    .prepare<[string], JudgedPair>(
      `SELECT r.condition, r.dataset, r.user, r.label, r.seed, s.query, t.method, s.value AS win
       FROM run_trials r JOIN trials t ON t.id = r.trial_id JOIN scores s ON s.trial_id = t.id AND s.metric = 'winRate'
       WHERE r.run_id = ? ORDER BY r.condition, r.label, r.dataset, r.user, r.seed, s.query`,
    )
    .all(runId)
}

/** An evaluator judges every method but the naive one, so the first users' trials tell. */
export function hasJudgedPair(db: Database, runId: string): boolean {
  const sql = `SELECT 1 FROM (SELECT trial_id FROM run_trials WHERE run_id = ? LIMIT 1000) r
    JOIN scores s ON s.trial_id = r.trial_id AND s.metric = 'winRate' LIMIT 1`
  return db.prepare(sql).get(runId) !== undefined
}

/** What the evaluator saw, and its verdict. */
export function readPair(
  db: Database,
  runId: string,
  pair: PairKey,
): Record<'input' | 'reference' | 'response' | 'naive', string> & { win: number } {
  const trialId = db
    .prepare<[object], string>(
      `SELECT trial_id FROM run_trials
       WHERE (run_id, condition, dataset, user, label, seed) = (@runId, @condition, @dataset, @user, @label, @seed)`,
    )
    .pluck()
    .get({ ...pair, runId })!
  const { input, reference, text, win, responseSet } = readAnswerText(db, trialId, pair.query)!
  return {
    input,
    reference: reference!,
    response: text!,
    naive: readResponseText(db, responseSet, naivePersona)!,
    win: win!,
  }
}
