import type { Database } from './database.ts'

export interface Study {
  id: string
  name: string
  createdAt: string
}

export interface StoredVersion {
  version: number
  design: unknown
  /** Null until the version is frozen. */
  models: unknown
}

export const roles = ['participant', 'pilot', 'rehearsal'] as const
export type Role = (typeof roles)[number]

export interface Participant {
  code: string
  study: string
  version: number
  role: Role
  slot: number
  finished: boolean
  /** Left before the end, for good. Their slot goes to someone else. */
  abandoned: boolean
}

export interface Receipt extends Pick<Participant, 'code' | 'study' | 'version' | 'role'> {
  /** A day, with no time. */
  erasedOn: string
}

export interface Handover {
  study: string
  role: Role
  /** Null for a new person who has not been given one yet. Having a code does not mean having consented. */
  code: string | null
}

export function saveStudy(db: Database, study: Study): void {
  db.prepare('INSERT INTO studies VALUES (@id, @name, @createdAt) ON CONFLICT DO UPDATE SET name = @name').run(study)
}

export function listStudies(db: Database): Study[] {
  return db.prepare<[], Study>('SELECT id, name, created_at AS createdAt FROM studies ORDER BY created_at DESC').all()
}

export function removeStudy(db: Database, id: string): void {
  db.prepare('DELETE FROM studies WHERE id = ?').run(id)
}

export function saveVersion(db: Database, study: string, version: number, design: unknown): void {
  db.prepare(
    'INSERT INTO study_versions VALUES (@study, @version, @design, NULL) ON CONFLICT DO UPDATE SET design = @design',
  ).run({ study, version, design: JSON.stringify(design) })
}

export function freezeVersion(db: Database, study: string, version: number, models: unknown): void {
  db.prepare('UPDATE study_versions SET models = coalesce(models, ?) WHERE study = ? AND version = ?').run(
    JSON.stringify(models),
    study,
    version,
  )
}

export function saveVersionModels(db: Database, study: string, version: number, models: unknown): void {
  db.prepare('UPDATE study_versions SET models = ? WHERE study = ? AND version = ?').run(
    JSON.stringify(models),
    study,
    version,
  )
}

export function listVersions(db: Database, study: string): StoredVersion[] {
  return db
    .prepare<[string], { version: number; design: string; models: string | null }>(
      'SELECT version, design, models FROM study_versions WHERE study = ? ORDER BY version',
    )
    .all(study)
    .map(({ version, design, models }) => ({
      version,
      design: JSON.parse(design),
      models: JSON.parse(models ?? 'null'),
    }))
}

export function addParticipant(db: Database, participant: Omit<Participant, 'finished' | 'abandoned'>): void {
  db.prepare('INSERT INTO study_participants VALUES (@code, @study, @version, @role, @slot, 0, 0)').run(participant)
}

export function listParticipants(db: Database, study: string): Participant[] {
  return db
    .prepare<[string], Omit<Participant, 'finished' | 'abandoned'> & { finished: number; abandoned: number }>(
      'SELECT * FROM study_participants WHERE study = ? ORDER BY version, role, slot',
    )
    .all(study)
    .map((row) => ({ ...row, finished: row.finished === 1, abandoned: row.abandoned === 1 }))
}

export function markFinished(db: Database, code: string): void {
  db.prepare('UPDATE study_participants SET finished = 1 WHERE code = ? AND finished = 0').run(code)
}

export function markAbandoned(db: Database, code: string): void {
  db.prepare('UPDATE study_participants SET abandoned = 1 WHERE code = ?').run(code)
}

export function removeParticipant(db: Database, code: string): void {
  db.prepare('DELETE FROM study_participants WHERE code = ?').run(code)
}

export function saveReceipt(db: Database, receipt: Receipt): void {
  db.prepare('INSERT OR IGNORE INTO study_receipts VALUES (@code, @study, @version, @role, @erasedOn)').run(receipt)
}

export function listReceipts(db: Database, study: string): Receipt[] {
  return db
    .prepare<[string], Receipt>(
      'SELECT code, study, version, role, erased_on AS erasedOn FROM study_receipts WHERE study = ? ORDER BY erased_on, code',
    )
    .all(study)
}

export function saveHandover(db: Database, handover: Handover): void {
  db.prepare('INSERT OR REPLACE INTO study_seat VALUES (1, @study, @role, @code)').run(handover)
}

export function readHandover(db: Database): Handover | undefined {
  return db.prepare<[], Handover>('SELECT study, role, code FROM study_seat').get()
}

export function clearHandover(db: Database): void {
  db.prepare('DELETE FROM study_seat').run()
}
