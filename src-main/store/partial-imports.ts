// A large run enters the lab in many short transactions, and stays out of sight until the last.
import { writeInSlices, type Database } from './database.ts'
import { rowInserter, runRows, type Row } from './run-rows.ts'
import { partialImport } from './runs.ts'

/** Copies a run, with the analyses that were cached for it, as a partial import. */
export async function copyRun(
  from: Database,
  to: Database,
  id: string,
  { onRow, signal }: { onRow(): void; signal?: AbortSignal },
): Promise<void> {
  function* everyRow(): Generator<[string, Row]> {
    yield* runRows(from, id, true)
    for (const row of from.prepare<[], Row>("SELECT * FROM run_documents WHERE name LIKE 'cache:%'").iterate())
      yield ['run_documents', row]
  }
  // While an unfinished local run exists, deleting another leaves alone the rows that no run has claimed yet.
  const hidden = { identity: partialImport, origin: 'local', status: 'paused' }
  const insert = rowInserter(to)
  const rows = everyRow()
  const step = (): boolean => {
    const next = rows.next()
    if (next.done) return false
    const [table, row] = next.value
    insert(table, table === 'runs' ? { ...row, ...hidden } : row)
    onRow()
    return true
  }
  await writeInSlices(to, step, signal).finally(() => rows.return(undefined))
}

export function listPartialImports(db: Database): string[] {
  return db.prepare<[string], string>('SELECT id FROM runs WHERE identity = ?').pluck().all(partialImport)
}

/** An imported run's shared rows have its id as their prefix. */
export async function removePartialImport(db: Database, id: string): Promise<void> {
  db.prepare('DELETE FROM run_trials WHERE run_id = ?').run(id)
  for (const table of ['trials', 'subjects', 'pools']) {
    const remove = db.prepare(`DELETE FROM ${table} WHERE id = (SELECT min(id) FROM ${table} WHERE id > ? AND id < ?)`)
    await writeInSlices(db, () => remove.run(`${id}:`, `${id};`).changes > 0)
  }
  db.prepare('DELETE FROM runs WHERE id = ?').run(id)
}
