// The requests that the everyday assistant keeps in its owner's encrypted database.
import type { Database } from './database.ts'
import type { Choice } from './person.ts'

export interface Turn {
  role: 'user' | 'assistant'
  content: string
}

export interface NewRequest {
  purpose: 'comparison' | 'test'
  source: 'chat' | 'import' | 'typed'
  earlier: Turn[]
  input: string
  served: string
}

export interface KeptPair {
  id: number
  left: number
  right: number
  choice: Choice | null
  chosenAt: string | null
}

export interface KeptRequest extends NewRequest {
  id: number
  isClosed: boolean
  replies: { arm: number; text: string | null }[]
  pairs: KeptPair[]
}

type Row = Record<keyof KeptRequest, never>

const selection = `
  SELECT id, purpose, source, earlier, input, served, is_closed AS isClosed,
    (SELECT json_group_array(json_object('arm', persona, 'text', text) ORDER BY rowid)
     FROM assistant_replies WHERE request = kept.id) AS replies,
    (SELECT json_group_array(json_object('id', id, 'left', left_persona, 'right', right_persona, 'choice', choice,
       'chosenAt', chosen_at) ORDER BY id)
     FROM assistant_pairs WHERE request = kept.id) AS pairs
  FROM assistant_requests AS kept`

function requestOf(row: Row): KeptRequest {
  const [earlier, replies, pairs] = [row.earlier, row.replies, row.pairs].map((json) => JSON.parse(json))
  return { ...row, earlier, replies, pairs, isClosed: row.isClosed === 1 }
}

/** Oldest first. */
export function readRequests(db: Database, which: 'all' | 'open' = 'all'): KeptRequest[] {
  return db
    .prepare<[], Row>(`${selection} ${which === 'open' ? 'WHERE NOT is_closed' : ''} ORDER BY id`)
    .all()
    .map(requestOf)
}

export function findRequest(db: Database, id: number): KeptRequest | undefined {
  const row = db.prepare<[number], Row>(`${selection} WHERE id = ?`).get(id)
  return row && requestOf(row)
}

export function hasRequest(db: Database, input: string): boolean {
  return db.prepare('SELECT 1 FROM assistant_requests WHERE input = ?').get(input) !== undefined
}

export function addRequest(db: Database, request: NewRequest): number {
  const insert = db.prepare(
    'INSERT INTO assistant_requests VALUES (NULL, @purpose, @source, @earlier, @input, @served, 0)',
  )
  return Number(insert.run({ ...request, earlier: JSON.stringify(request.earlier) }).lastInsertRowid)
}

export function deleteRequest(db: Database, id: number): void {
  db.prepare('DELETE FROM assistant_requests WHERE id = ?').run(id)
}

/** It offers no more pairs, and is deleted unless a choice rests on it. */
export function closeRequest(db: Database, id: number): void {
  db.transaction(() => {
    db.prepare('DELETE FROM assistant_pairs WHERE request = ? AND choice IS NULL').run(id)
    db.prepare('UPDATE assistant_requests SET is_closed = 1 WHERE id = ?').run(id)
    if (!db.prepare("SELECT 1 FROM assistant_pairs WHERE request = ? AND choice != 'skip'").get(id))
      deleteRequest(db, id)
  })()
}

/** Does nothing if the request has been deleted meanwhile. */
export function addReply(db: Database, request: number, persona: number, text: string | null): void {
  db.prepare('INSERT OR IGNORE INTO assistant_replies SELECT id, ?, ? FROM assistant_requests WHERE id = ?').run(
    persona,
    text,
    request,
  )
}

export function addPair(db: Database, request: number, left: number, right: number): void {
  db.prepare('INSERT INTO assistant_pairs VALUES (NULL, ?, ?, ?, NULL, NULL)').run(request, left, right)
}

export function requestOfPair(db: Database, pair: number): KeptRequest | undefined {
  const row = db
    .prepare<[number], Row>(`${selection} WHERE id = (SELECT request FROM assistant_pairs WHERE id = ?)`)
    .get(pair)
  return row && requestOf(row)
}

export function savePairChoice(db: Database, pair: number, choice: Choice): void {
  db.prepare('UPDATE assistant_pairs SET choice = ?, chosen_at = ? WHERE id = ?').run(
    choice,
    new Date().toISOString(),
    pair,
  )
}

/** Forgets the pair, and lets its request wait again. */
export function reopenRequest(db: Database, request: number, pair: number): void {
  db.transaction(() => {
    db.prepare('DELETE FROM assistant_pairs WHERE request = ? AND (id = ? OR choice IS NULL)').run(request, pair)
    db.prepare('UPDATE assistant_requests SET is_closed = 0 WHERE id = ?').run(request)
  })()
}
