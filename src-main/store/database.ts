import { rmSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import { perOwner } from '../foundation/cache.ts'
import { InputError } from '../foundation/errors.ts'
import { migrations } from './migrations/index.ts'

export type Database = Sqlite.Database

export function openDatabase(file: string): Database {
  const db = new Sqlite(file, { timeout: 30_000 })
  try {
    prepareDatabase(db)
  } catch (error) {
    db.close()
    throw error
  }
  return db
}

/** Another connection, which goes on seeing the database as it is at its first read, whatever is written meanwhile. */
export function openSnapshot(db: Database): Database {
  return openDatabase(db.name).exec('BEGIN')
}

/** Brings any open database, plain or encrypted, to the one schema. */
export function prepareDatabase(db: Database, steps: readonly string[] = migrations): void {
  const format = (): number => db.pragma('user_version', { simple: true }) as number
  const found = format()
  if (found > steps.length) {
    throw new InputError(
      `${db.name} has format ${found}, from a newer Persona Lab; this one reads up to ${steps.length}. Update Persona Lab.`,
    )
  }
  db.pragma('journal_mode = WAL')
  db.pragma('foreign_keys = ON')
  db.pragma('temp_store = MEMORY')
  if (found === steps.length) return

  if (found > 0 && !db.memory) {
    const backup = `${db.name}.format-${found}.backup`
    rmSync(backup, { force: true })
    db.prepare('VACUUM INTO ?').run(backup)
  }
  // The format is read again under the write lock, because another process may be migrating the same file.
  db.transaction(() => {
    for (const step of steps.slice(format())) db.exec(step)
    db.pragma(`user_version = ${steps.length}`)
  }).immediate()
}

const statementsOf = perOwner<Database, Map<string, Sqlite.Statement>>(() => new Map())

/** Compiled once. Use it for what runs thousands of times, since a statement keeps its memory until it is collected. */
export function prepared<Parameters extends unknown[] = unknown[], Result = unknown>(
  db: Database,
  sql: string,
): Sqlite.Statement<Parameters, Result> {
  const known = statementsOf(db)
  if (!known.has(sql)) known.set(sql, db.prepare(sql))
  return known.get(sql) as Sqlite.Statement<Parameters, Result>
}

const sliceMilliseconds = 30

/**
 * Repeats a writing step until it returns false, in short transactions. SQLite has one writer at a time, and the others
 * wait with their thread blocked, so each transaction is followed by a pause that lets them in.
 */
export async function writeInSlices(db: Database, step: () => boolean, signal?: AbortSignal): Promise<void> {
  const slice = db.transaction(() => {
    const end = performance.now() + sliceMilliseconds
    while (step()) if (performance.now() > end) return true
    return false
  })
  while (slice.immediate()) await setTimeout(sliceMilliseconds / 2, undefined, { signal })
}

/** Gives the space of deleted rows back to the disk, which also leaves none of their text. Returns the bytes freed. */
export function compact(db: Database): number {
  const size = db.prepare<[], number>('SELECT page_count * page_size FROM pragma_page_count, pragma_page_size').pluck()
  const before = size.get()!
  // The file is rebuilt in temporary storage, and may not fit in memory.
  db.pragma('temp_store = FILE')
  try {
    db.exec('VACUUM')
  } finally {
    db.pragma('temp_store = MEMORY')
  }
  db.pragma('wal_checkpoint(TRUNCATE)')
  return before - size.get()!
}
