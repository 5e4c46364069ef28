import { mkdirSync } from 'node:fs'
import path from 'node:path'
import { Interruption } from '../foundation/errors.ts'
import { openDatabase, type Database } from './database.ts'

export interface Lab {
  folder: string
  db: Database
  /** Aborted as `close` begins. */
  closing: AbortSignal
  /** Registers clean-up (servers, child processes, vaults) for `close`, which runs it last to first. */
  onClose(cleanUp: () => void | Promise<void>): void
  close(): Promise<void>
}

export function openLab(location: string): Lab {
  const folder = path.resolve(location)
  mkdirSync(folder, { recursive: true })
  const db = openDatabase(path.join(folder, 'lab.db'))
  const cleanUps: (() => void | Promise<void>)[] = []
  const closing = new AbortController()
  return {
    folder,
    db,
    closing: closing.signal,
    onClose: (cleanUp) => void cleanUps.push(cleanUp),
    async close() {
      closing.abort(new Interruption('The lab was closed.'))
      while (cleanUps.length > 0) await cleanUps.pop()!()
      db.close()
    },
  }
}
