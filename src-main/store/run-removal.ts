import type { Database } from './database.ts'

/** Deletes a run with the results that only it needed, and with `withCalls` the stored calls too. Returns their number. */
export function removeRun(db: Database, id: string, withCalls: boolean): number {
  return db
    .transaction(() => {
      const calls = withCalls ? removeOwnCalls(db, id) : 0
      removeResults(db, id)
      // A pool that stays may hold responses to queries that only this run asked.
      if (withCalls) db.exec('DELETE FROM responses WHERE response_set NOT IN (SELECT response_set FROM queries)')
      return calls
    })
    .immediate()
}

function removeOwnCalls(db: Database, id: string): number {
  const own = `SELECT key FROM run_calls AS link WHERE run_id = @id
    AND NOT EXISTS (SELECT 1 FROM run_calls WHERE key = link.key AND run_id <> @id)`
  db.prepare(`DELETE FROM embeddings WHERE key IN (${own})`).run({ id })
  return db.prepare(`DELETE FROM calls WHERE key IN (${own})`).run({ id }).changes
}

function removeResults(db: Database, id: string): void {
  const remove = (table: string, parent: string, unused: string, ids: string[]): string[] =>
    db
      .prepare<[string], string>(
        `DELETE FROM ${table} WHERE id IN (SELECT value FROM json_each(?)) AND id NOT IN (${unused}) RETURNING ${parent}`,
      )
      .pluck()
      .all(JSON.stringify(ids))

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
}
