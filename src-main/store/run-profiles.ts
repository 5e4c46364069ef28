import type { Database } from './database.ts'

export interface ProfileEntry {
  id: string
  name: string
  type: string
}

export function saveRunProfiles(
  db: Database,
  runId: string,
  profiles: { id: string; name?: string; type: string }[],
): void {
  const insert = db.prepare('INSERT INTO likebench_profiles VALUES (?, ?, ?, ?, ?, ?)')
  for (const [position, profile] of profiles.entries()) {
    insert.run(runId, profile.id, position, profile.name ?? profile.id, profile.type, JSON.stringify(profile))
  }
}

export function listRunProfiles(db: Database, runId: string): ProfileEntry[] {
  return db
    .prepare<[string], ProfileEntry>('SELECT id, name, type FROM likebench_profiles WHERE run_id = ? ORDER BY position')
    .all(runId)
}

/** Undefined if the run has no such profile. */
export function readRunProfile(db: Database, runId: string, id: string): unknown {
  const text = db
    .prepare<[string, string], string>('SELECT document FROM likebench_profiles WHERE run_id = ? AND id = ?')
    .pluck()
    .get(runId, id)
  return text === undefined ? undefined : JSON.parse(text)
}
