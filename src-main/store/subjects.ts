import { bytesToVector, vectorToBytes } from '../foundation/vectors.ts'
import { prepared, type Database } from './database.ts'

/** Stands for the response written with no persona. */
export const naivePersona = -1

export interface StoredPool {
  id: string
  owner: string
  personas: { text: string; embedding: Float32Array }[]
  keywords: string[]
  /** Why it could not be built. */
  cause: string | null
}

export interface SubjectQuery {
  input: string
  /** Empty if the embedder refused the input. */
  embedding: Float32Array
  /** Null if the query cannot be played, for want of a reference or an embedding. */
  reference: string | null
  referenceSource: 'data' | 'model-written'
  responseSet: string
}

/** One user of a data set, with one pool and one generator. */
export interface Subject {
  id: string
  owner: string
  name: string
  pool: StoredPool
  history: { input: string; output: string }[]
  queries: SubjectQuery[]
}

export function findPool(db: Database, id: string): StoredPool | undefined {
  const row = prepared<[string], { owner: string; keywords: string; cause: string | null }>(
    db,
    'SELECT owner, keywords, cause FROM pools WHERE id = ?',
  ).get(id)
  if (!row) return undefined
  const personas = prepared<[string], { text: string; embedding: Buffer }>(
    db,
    'SELECT text, embedding FROM personas WHERE pool_id = ? ORDER BY persona',
  )
    .all(id)
    .map(({ text, embedding }) => ({ text, embedding: bytesToVector(embedding) }))
  return { ...row, id, keywords: JSON.parse(row.keywords) as string[], personas }
}

export function hasPool(db: Database, id: string): boolean {
  return db.prepare('SELECT 1 FROM pools WHERE id = ?').get(id) !== undefined
}

/** Stores a subject and its pool, unless they are there already. */
export function saveSubject(db: Database, subject: Subject): void {
  const { pool } = subject
  db.transaction(() => {
    if (!hasPool(db, pool.id)) {
      db.prepare('INSERT INTO pools VALUES (?, ?, ?, ?)').run(
        pool.id,
        pool.owner,
        JSON.stringify(pool.keywords),
        pool.cause,
      )
      const insert = db.prepare('INSERT INTO personas VALUES (?, ?, ?, ?)')
      pool.personas.forEach(({ text, embedding }, persona) =>
        insert.run(pool.id, persona, text, vectorToBytes(embedding)),
      )
    }
    db.prepare('INSERT OR IGNORE INTO subjects VALUES (?, ?, ?, ?, ?)').run(
      subject.id,
      subject.owner,
      subject.name,
      pool.id,
      JSON.stringify(subject.history),
    )
    const insert = db.prepare('INSERT OR IGNORE INTO queries VALUES (?, ?, ?, ?, ?, ?, ?)')
    subject.queries.forEach((query, index) =>
      insert.run(
        subject.id,
        index,
        query.input,
        vectorToBytes(query.embedding),
        query.reference,
        query.referenceSource,
        query.responseSet,
      ),
    )
  }).immediate()
}

export function findSubject(db: Database, id: string): Subject | undefined {
  const row = prepared<[string], { owner: string; name: string; poolId: string; history: string }>(
    db,
    'SELECT owner, name, pool_id AS poolId, history FROM subjects WHERE id = ?',
  ).get(id)
  if (!row) return undefined
  const queries = prepared<[string], Omit<SubjectQuery, 'embedding'> & { embedding: Buffer }>(
    db,
    `SELECT input, embedding, reference, reference_source AS referenceSource, response_set AS responseSet
       FROM queries WHERE subject_id = ? ORDER BY query`,
  )
    .all(id)
    .map((query) => ({ ...query, embedding: bytesToVector(query.embedding) }))
  return {
    id,
    owner: row.owner,
    name: row.name,
    pool: findPool(db, row.poolId)!,
    history: JSON.parse(row.history) as Subject['history'],
    queries,
  }
}

export function saveResponses(db: Database, poolId: string, responseSet: string, responses: Map<number, string>): void {
  const insert = db.prepare('INSERT OR IGNORE INTO responses VALUES (?, ?, ?, ?)')
  db.transaction(() => {
    for (const [persona, text] of responses) insert.run(poolId, responseSet, persona, text)
  }).immediate()
}

/** By persona. */
export function readResponses(db: Database, responseSet: string): Map<number, string> {
  return new Map(
    prepared<[string], [number, string]>(db, 'SELECT persona, text FROM responses WHERE response_set = ?')
      .raw()
      .all(responseSet),
  )
}

export function countResponses(db: Database, responseSet: string): number {
  return db.prepare<[string], number>('SELECT count(*) FROM responses WHERE response_set = ?').pluck().get(responseSet)!
}
