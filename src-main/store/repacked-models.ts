import type { Database } from './database.ts'

/** The digest that a model had before its server repacked it, which is what runs and calls know it by. */
export function originalDigest(db: Database, digest: string): string {
  return (
    db.prepare<[string], string>('SELECT original FROM repacked_models WHERE digest = ?').pluck().get(digest) ?? digest
  )
}

export function saveRepack(db: Database, digest: string, original: string): void {
  db.prepare('INSERT OR IGNORE INTO repacked_models VALUES (?, ?)').run(digest, original)
}
