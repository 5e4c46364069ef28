import { accessSync, chmodSync, constants, copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { InputError, Interruption, messageOf } from '../foundation/errors.ts'
import { startJob, type Job } from '../foundation/job.ts'
import type { Work } from '../foundation/progress.ts'
import { openDatabase, type Database } from './database.ts'
import { storeFault } from './faults.ts'

export interface Lab {
  folder: string
  /** The database's file. */
  file: string
  /** If so, `db` is a temporary copy that refuses writes. */
  isReadOnly: boolean
  db: Database
  /** Aborted as `close` begins. */
  closing: AbortSignal
  /** The way to start any work that outlasts its caller. `close` stops it, and waits for it to end. */
  start<Result>(act: (work: Work) => Promise<Result>): Job<Result>
  /** Registers the release of a resource (a server, idle processes, a vault). It follows the work, last to first. */
  onClose(cleanUp: () => void | Promise<void>): void
  close(): Promise<void>
}

/** `sharedCopy` is the `db.name` of a read-only lab that a parent process has open. */
export function openLab(location: string, sharedCopy?: string): Lab {
  const folder = path.resolve(location)
  const file = path.join(folder, 'lab.db')
  const isReadOnly = existsSync(file) && !(isWritable(folder) && isWritable(file))
  // SQLite writes beside a database even to read it, and an older format must be migrated.
  const copy = isReadOnly && !sharedCopy ? mkdtempSync(path.join(tmpdir(), 'persona-lab-read-only-')) : undefined
  const removeCopy = (): void => void (copy && rmSync(copy, { recursive: true }))
  let db: Database
  try {
    mkdirSync(folder, { recursive: true })
    db = openDatabase(sharedCopy ?? (copy ? copyOf(file, copy) : file))
    db.pragma(`query_only = ${isReadOnly}`)
  } catch (error) {
    removeCopy()
    const isOfFolder = error instanceof Error && 'syscall' in error
    const unusable = `${folder} cannot be opened as a lab (${messageOf(error)}). Name another folder with --lab.`
    throw storeFault(error, file) ?? (isOfFolder ? new InputError(unusable) : error)
  }
  const cleanUps: (() => void | Promise<void>)[] = []
  const jobs = new Set<Job>()
  const closing = new AbortController()
  return {
    folder,
    file,
    isReadOnly,
    db,
    closing: closing.signal,
    start(act) {
      const job = startJob(act, closing.signal)
      jobs.add(job)
      void job.ended.then(() => jobs.delete(job))
      return job
    },
    onClose: (cleanUp) => void cleanUps.push(cleanUp),
    async close() {
      closing.abort(new Interruption('The lab was closed.'))
      await Promise.all([...jobs].map(({ ended }) => ended))
      while (cleanUps.length > 0) await cleanUps.pop()!()
      db.close()
      removeCopy()
    },
  }
}

function isWritable(file: string): boolean {
  try {
    accessSync(file, constants.W_OK)
    return true
  } catch {
    return false
  }
}

function copyOf(file: string, folder: string): string {
  const copy = path.join(folder, path.basename(file))
  for (const suffix of ['', '-wal'].filter((each) => existsSync(file + each))) {
    copyFileSync(file + suffix, copy + suffix, constants.COPYFILE_FICLONE)
    chmodSync(copy + suffix, 0o600)
  }
  return copy
}
