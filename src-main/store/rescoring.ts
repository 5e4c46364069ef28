import type { Database } from './database.ts'
import { naivePersona } from './subjects.ts'

/** Whether any query of the run has a naive response, against which an evaluator could judge. */
export function hasNaiveResponses(db: Database, runId: string): boolean {
  const sql = `SELECT 1 FROM run_trials JOIN trials ON id = trial_id JOIN queries USING (subject_id)
    JOIN responses USING (response_set) WHERE run_id = ? AND persona = ${naivePersona}`
  return db.prepare(sql).get(runId) !== undefined
}

/** Copies a finished trial under a new id, with these evaluations, by query, in place of its own. */
export function copyTrial(
  db: Database,
  from: string,
  id: string,
  evaluations: { query: number; win: number | null; winCause: string | null }[],
): void {
  const copy = (table: string, key = 'trial_id'): number => {
    const rest = db.prepare<[string], string>('SELECT name FROM pragma_table_info(?) WHERE cid > 0').pluck().all(table)
    const sql = `INSERT OR IGNORE INTO ${table} SELECT @id, ${rest.join(', ')} FROM ${table} WHERE ${key} = @from`
    return db.prepare(sql).run({ id, from }).changes
  }
  db.transaction(() => {
    // Another run may have made the same copy first.
    if (copy('trials', 'id') === 0) return
    for (const table of ['duels', 'answers', 'scores', 'missing_scores']) copy(table)
    db.prepare("DELETE FROM scores WHERE trial_id = ? AND metric = 'winRate'").run(id)
    for (const { query, win, winCause } of evaluations) {
      db.prepare('UPDATE answers SET win_cause = ? WHERE trial_id = ? AND query = ?').run(winCause, id, query)
      if (win !== null) db.prepare("INSERT INTO scores VALUES (?, ?, 'winRate', ?)").run(id, query, win)
    }
  }).immediate()
}
