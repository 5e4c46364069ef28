import type { Database } from './database.ts'

/** Deletes a run with the trials, users and pools that only it needed. Stored model replies stay. */
export function removeRun(db: Database, id: string): void {
  const remove = (table: string, parent: string, unused: string, ids: string[]): string[] =>
    db
      .prepare<[string], string>(
        `DELETE FROM ${table} WHERE id IN (SELECT value FROM json_each(?)) AND id NOT IN (${unused}) RETURNING ${parent}`,
      )
      .pluck()
      .all(JSON.stringify(ids))

  db.transaction(() => {
    const trials = db.prepare<[string], string>('SELECT trial_id FROM run_trials WHERE run_id = ?').pluck().all(id)
    const origin = db.prepare<[string], string>('DELETE FROM runs WHERE id = ? RETURNING origin').pluck().get(id)
    // A run under way may be about to reuse any local trial.
    if (origin === 'local' && db.prepare("SELECT 1 FROM runs WHERE status = 'running'").get()) return
    // With no run left to resume, rows of users who never finished are nobody's either.
    if (!db.prepare("SELECT 1 FROM runs WHERE origin = 'local' AND status <> 'finished'").get()) {
      db.exec(`DELETE FROM trials WHERE id NOT IN (SELECT trial_id FROM run_trials);
        DELETE FROM subjects WHERE id NOT IN (SELECT subject_id FROM trials);
        DELETE FROM pools WHERE id NOT IN (SELECT pool_id FROM subjects)`)
    }
    const subjects = remove('trials', 'subject_id', 'SELECT trial_id FROM run_trials', trials)
    const pools = remove('subjects', 'pool_id', 'SELECT subject_id FROM trials', subjects)
    remove('pools', 'id', 'SELECT pool_id FROM subjects', pools)
  }).immediate()
}
