import type { Database } from './database.ts'

export type Row = Record<string, string | number | Uint8Array | null>

const trials = 'SELECT trial_id FROM run_trials WHERE run_id = @run'
const subjects = `SELECT subject_id FROM trials WHERE id IN (${trials})`
const pools = `SELECT pool_id FROM subjects WHERE id IN (${subjects})`

/** The rows of shared tables that a run reaches, parents first. */
const reached: Record<string, string> = {
  runs: 'id = @run',
  pools: `id IN (${pools})`,
  personas: `pool_id IN (${pools})`,
  subjects: `id IN (${subjects})`,
  queries: `subject_id IN (${subjects})`,
  responses: `response_set IN (SELECT response_set FROM queries WHERE subject_id IN (${subjects}))`,
  trials: `id IN (${trials})`,
  duels: `trial_id IN (${trials})`,
  answers: `trial_id IN (${trials})`,
}

const usedKeys = 'key IN (SELECT key FROM run_calls WHERE run_id = @run)'

/** A run's stored calls, which travel only when asked for. Their keys are hashes of what was asked, so they stay as they are. */
const calls: Record<string, string> = { calls: usedKeys, embeddings: usedKeys }

const sharedIds = ['id', 'pool_id', 'subject_id', 'trial_id', 'response_set']

/** The tables that hold a run's results, each with its columns: the shared ones, and all that have a run_id. */
export function runTables(db: Database): Map<string, string[]> {
  const columnsOf = (table: string): string[] =>
    db.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck().all(table)
  const all = db.prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid").pluck().all()
  const tables = [
    ...Object.keys({ ...reached, ...calls }),
    ...all.filter((table) => columnsOf(table).includes('run_id')),
  ]
  return new Map(tables.map((table) => [table, columnsOf(table)]))
}

export function isCallTable(table: string): boolean {
  return table in calls || table === 'run_calls'
}

export function* runRows(db: Database, run: string, withCalls: boolean): Generator<[table: string, row: Row]> {
  for (const table of runTables(db).keys()) {
    if (isCallTable(table) && !withCalls) continue
    const condition = reached[table] ?? calls[table] ?? 'run_id = @run'
    for (const row of db
      .prepare<{ run: string }, Row>(`SELECT * FROM "${table}" WHERE ${condition}`)
      .iterate({ run })) {
      if (!isCache(table, row)) yield [table, row]
    }
  }
}

/** A cached analysis does not travel: the numbers are rebuilt from the results themselves. */
export function isCache(table: string, row: Row): boolean {
  return table === 'run_documents' && String(row.name).startsWith('cache:')
}

/** Gives a row to another run, and its shared ids a prefix, so that imported results never stand in for local ones. */
export function rehomed(table: string, row: Row, run: string): Row {
  if (table === 'runs') return { ...row, id: run }
  const keys = table in reached || table === 'run_trials' ? sharedIds.filter((key) => key in row) : []
  // Only the hash is kept, so that ids do not grow with each export and import.
  const ids = keys.map((key) => [key, `${run}:${String(row[key]).split(':').at(-1)}`])
  return { ...row, ...Object.fromEntries(ids), ...('run_id' in row && { run_id: run }) }
}

/** Only the schema's own table and column names reach the SQL. A call that the lab already has stays as it is. */
export function rowInserter(db: Database): (table: string, row: Row) => void {
  const statements = new Map(
    [...runTables(db)].map(([table, columns]) => [
      table,
      db.prepare(
        `INSERT ${table in calls ? 'OR IGNORE' : ''} INTO "${table}" VALUES (${columns.map((column) => `@${column}`).join(', ')})`,
      ),
    ]),
  )
  return (table, row) => {
    const statement = statements.get(table)
    if (!statement) throw new Error(`it has rows for an unknown table, "${table}"`)
    statement.run(row)
  }
}
