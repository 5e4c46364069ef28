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
  scores: `trial_id IN (${trials})`,
  missing_scores: `trial_id IN (${trials})`,
}

const usedKeys = 'key IN (SELECT key FROM run_calls WHERE run_id = @run)'

/** A run's stored calls, which travel only when asked for. Their keys are hashes of what was asked, so they stay as they are. */
const calls: Record<string, string> = { calls: usedKeys, embeddings: usedKeys }

/** A cached analysis is rebuilt from the results themselves, and a local document names this machine's network. */
const documents = "run_id = @run AND name NOT LIKE 'cache:%' AND name NOT LIKE 'local:%'"

const sharedIds = ['id', 'pool_id', 'subject_id', 'trial_id', 'response_set']

/** The tables that hold a run's results, each with its columns: the shared ones, and all that have a run_id. */
function runTables(db: Database): Map<string, string[]> {
  const columnsOf = (table: string): string[] =>
    db.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck().all(table)
  const all = db.prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid").pluck().all()
  const tables = [
    // A run file is loaded in its own format, which may not have them all.
    ...Object.keys({ ...reached, ...calls }).filter((table) => all.includes(table)),
    ...all.filter((table) => columnsOf(table).includes('run_id')),
  ]
  return new Map(tables.map((table) => [table, columnsOf(table)]))
}

export function isCallTable(table: string): boolean {
  return table in calls || table === 'run_calls'
}

/** Each table that travels with a run, and the condition that its rows meet. */
function selections(db: Database, withCalls: boolean): [table: string, condition: string][] {
  return [...runTables(db).keys()]
    .filter((table) => withCalls || !isCallTable(table))
    .map((table) => [
      table,
      reached[table] ?? calls[table] ?? (table === 'run_documents' ? documents : 'run_id = @run'),
    ])
}

export function countRunRows(db: Database, run: string, withCalls: boolean): Record<string, number> {
  return Object.fromEntries(
    selections(db, withCalls).map(([table, condition]) => [
      table,
      db.prepare<{ run: string }, number>(`SELECT count(*) FROM "${table}" WHERE ${condition}`).pluck().get({ run })!,
    ]),
  )
}

export function* runRows(db: Database, run: string, withCalls: boolean): Generator<[table: string, row: Row]> {
  for (const [table, condition] of selections(db, withCalls)) {
    for (const row of db
      .prepare<{ run: string }, Row>(`SELECT * FROM "${table}" WHERE ${condition}`)
      .iterate({ run })) {
      yield [table, row]
    }
  }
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
