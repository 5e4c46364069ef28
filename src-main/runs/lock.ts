import { mkdirSync } from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'
import { readOnly } from '../store/faults.ts'
import type { Lab } from '../store/lab.ts'

/**
 * Takes a run for this process, and returns the way to release it, or null if another has it. The lock is an open
 * SQLite transaction, which the operating system ends with the process, even after SIGKILL.
 */
export function lockRun(lab: Lab, runId: string): (() => void) | null {
  if (lab.isReadOnly) throw readOnly(lab.file)
  const folder = path.join(lab.folder, 'locks')
  mkdirSync(folder, { recursive: true })
  const lock = new Sqlite(path.join(folder, runId), { timeout: 0 })
  try {
    lock.pragma('journal_mode = MEMORY')
    lock.exec('BEGIN EXCLUSIVE')
    return () => lock.close()
  } catch (error) {
    lock.close()
    if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') return null
    throw error
  }
}
