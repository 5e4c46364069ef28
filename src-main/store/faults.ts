import Sqlite from 'better-sqlite3'
import { InputError, Interruption } from '../foundation/errors.ts'

/** A failure of the lab's database that is no defect of ours, with the file and the next step. Undefined for any other error. */
export function storeFault(error: unknown, file: string): InputError | Interruption | undefined {
  const code = error instanceof Sqlite.SqliteError ? error.code : ''
  if (/^SQLITE_(FULL|IOERR)/.test(code)) return diskFull(file)
  if (/^SQLITE_(READONLY|CANTOPEN|PERM)/.test(code)) return readOnly(file)
  if (/^SQLITE_(BUSY|LOCKED)/.test(code)) {
    return new Interruption(
      `${file} is busy: another program is holding its lock. Close that program or let it finish, then try again or resume.`,
    )
  }
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
    return new InputError(
      `${file} is damaged, or is not a lab's database. Put a backup in its place, or move it away to start an empty lab. "sqlite3 lab.db .recover" can save what is still readable.`,
    )
  }
  return undefined
}

export function diskFull(file: string): Interruption {
  return new Interruption(`The disk is full, or ${file} cannot be written. Free some space, then try again or resume.`)
}

export function readOnly(file: string): InputError {
  return new InputError(
    `${file} is read-only, so its runs can be read and nothing can be changed. Make the lab's folder writable, or copy it and name the copy with --lab.`,
  )
}
