import { createRequire } from 'node:module'
import path from 'node:path'
import type Sqlite from 'better-sqlite3'
import { packageFolder } from '../foundation/locations.ts'
import { prepareDatabase, type Database } from './database.ts'

/**
 * Opens a database whose pages, write-ahead log and backups are all encrypted with ChaCha20-Poly1305 under a 256-bit
 * key. Temporary tables stay in memory.
 */
export function openEncryptedDatabase(file: string, key: Buffer, steps?: readonly string[]): Database {
  // The fork has better-sqlite3's interface, but its package hides its types.
  const Encrypted: typeof Sqlite = createRequire(path.join(packageFolder, 'package.json'))(
    'better-sqlite3-multiple-ciphers',
  )
  const db = new Encrypted(file, { timeout: 30_000 })
  try {
    db.pragma("cipher = 'chacha20'")
    db.pragma(`key = 'raw:${key.toString('hex')}'`)
    prepareDatabase(db, steps)
    // A person cannot be asked again, as a model can, so a choice must outlast a power cut.
    db.pragma('synchronous = FULL')
  } catch (error) {
    db.close()
    throw error
  }
  return db
}
