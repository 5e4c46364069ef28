// The tables of one person's encrypted database.
import type { Database } from './database.ts'

export const choices = ['left', 'right', 'tie', 'skip'] as const
export type Choice = (typeof choices)[number]

export interface PersonQuery {
  /** From 0, with no gaps. */
  position: number
  block: number
  phase: 'adapt' | 'test'
  input: string
  rounds: number
  /** Null until the query is over. */
  returned: number | null
  /** How many personas' replies the method read, showed or returned. Null while its result is still to be worked out. */
  generations: number | null
}

export type NewQuery = Omit<PersonQuery, 'position' | 'returned' | 'generations'>

export interface DuelKey {
  query: number
  round: number
}

type PairedDuel = DuelKey & { champion: number; challenger: number }

export interface PersonDuel extends PairedDuel {
  /** From the previous choice until this pair was ready. Null for the first pair after the vault was opened. */
  waitMilliseconds: number | null
  showings: number
  /** Null while the pair is on screen, and for ever if a reply failed, or the model of a rehearsal did. */
  choice: Choice | null
  choiceMilliseconds: number | null
  chosenAt: string | null
  championLeft: boolean
  /** Null until the method has learned from the round. */
  verdict: 'champion' | 'challenger' | 'tie' | 'none' | null
  /** The model judge's choice, once it has been asked. */
  judged: 'left' | 'right' | 'tie' | 'failed' | null
}

interface PersonDocuments<Documents> {
  saveDocument<Name extends keyof Documents>(db: Database, name: Name, document: Documents[Name]): void
  readDocument<Name extends keyof Documents>(db: Database, name: Name): Documents[Name] | undefined
  removeDocument(db: Database, name: keyof Documents): void
}

/** A person's JSON documents, typed by their names. */
export function personDocuments<Documents>(): PersonDocuments<Documents> {
  return {
    saveDocument: (db, name, document) =>
      db.prepare('INSERT OR REPLACE INTO person_documents VALUES (?, ?)').run(name, JSON.stringify(document)),
    readDocument(db, name) {
      const text = db.prepare('SELECT document FROM person_documents WHERE name = ?').pluck().get(name)
      return typeof text === 'string' ? JSON.parse(text) : undefined
    },
    removeDocument: (db, name) => db.prepare('DELETE FROM person_documents WHERE name = ?').run(name),
  }
}

export function appendQuery(db: Database, query: NewQuery): void {
  db.prepare(
    'INSERT INTO person_queries VALUES ((SELECT count(*) FROM person_queries), @block, @phase, @input, @rounds, NULL, NULL)',
  ).run(query)
}

export function readQueries(db: Database): PersonQuery[] {
  return db.prepare<[], PersonQuery>('SELECT * FROM person_queries ORDER BY position').all()
}

export function findQuery(db: Database, position: number): PersonQuery | undefined {
  return db.prepare<[number], PersonQuery>('SELECT * FROM person_queries WHERE position = ?').get(position)
}

export function shortenQuery(db: Database, position: number, rounds: number): void {
  db.prepare('UPDATE person_queries SET rounds = ? WHERE position = ?').run(rounds, position)
}

/** Removes the query under way, if there is one, with its replies and choices. */
export function dropOpenQuery(db: Database): void {
  const open = 'SELECT position FROM person_queries WHERE returned IS NULL'
  db.transaction(() => {
    for (const table of ['person_duels', 'person_replies']) db.exec(`DELETE FROM ${table} WHERE query IN (${open})`)
    db.exec('DELETE FROM person_queries WHERE returned IS NULL')
  })()
}

/** The first result stands, because back ends may differ in a replay, unless a choice was withdrawn since. */
export function finishQuery(db: Database, position: number, returned: number, generations: number): void {
  db.prepare('UPDATE person_queries SET returned = ?, generations = ? WHERE position = ? AND generations IS NULL').run(
    returned,
    generations,
    position,
  )
}

export function saveReply(db: Database, query: number, persona: number, text: string | null): void {
  db.prepare('INSERT OR IGNORE INTO person_replies VALUES (?, ?, ?)').run(query, persona, text)
}

/** Undefined if it has not been written, and null if it failed. */
export function findReply(db: Database, query: number, persona: number): string | null | undefined {
  return db
    .prepare<[number, number], string | null>('SELECT text FROM person_replies WHERE query = ? AND persona = ?')
    .pluck()
    .get(query, persona)
}

export function readReplies(db: Database, query: number): { arm: number; text: string | null }[] {
  return db
    .prepare<[number], { arm: number; text: string | null }>(
      'SELECT persona AS arm, text FROM person_replies WHERE query = ? ORDER BY rowid',
    )
    .all(query)
}

export function saveShowing(db: Database, duel: PairedDuel, waitMilliseconds: number | null): void {
  db.prepare(
    `INSERT INTO person_duels (query, round, champion, challenger, wait_ms, showings)
     VALUES (@query, @round, @champion, @challenger, @waitMilliseconds, 1)
     ON CONFLICT DO UPDATE SET showings = showings + 1`,
  ).run({ ...duel, waitMilliseconds })
}

export function countShowing(db: Database, { query, round }: DuelKey): void {
  db.prepare('UPDATE person_duels SET showings = showings + 1 WHERE query = ? AND round = ?').run(query, round)
}

export function saveChoice(db: Database, key: DuelKey, choice: Choice, milliseconds: number | null): void {
  db.prepare(
    `UPDATE person_duels SET choice = @choice, choice_ms = @milliseconds, chosen_at = @now
     WHERE query = @query AND round = @round AND choice IS NULL`,
  ).run({ ...key, choice, milliseconds, now: new Date().toISOString() })
}

/** It becomes a skip, from which nothing is learned. Its query stays over, and the next replay gives it a new result. */
export function withdrawChoice(db: Database, { query, round }: DuelKey): void {
  db.transaction(() => {
    db.prepare("UPDATE person_duels SET choice = 'skip', verdict = 'none' WHERE query = ? AND round = ?").run(
      query,
      round,
    )
    db.prepare('UPDATE person_queries SET generations = NULL WHERE position = ?').run(query)
  })()
}

export function saveVerdict(db: Database, duel: PairedDuel & Pick<PersonDuel, 'championLeft' | 'verdict'>): void {
  db.prepare(
    `INSERT INTO person_duels (query, round, champion, challenger, champion_left, verdict)
     VALUES (@query, @round, @champion, @challenger, @championLeft, @verdict)
     ON CONFLICT DO UPDATE SET champion_left = @championLeft, verdict = @verdict WHERE verdict IS NULL`,
  ).run({ ...duel, championLeft: Number(duel.championLeft) })
}

export function saveJudgement(db: Database, { query, round }: DuelKey, judged: PersonDuel['judged']): void {
  db.prepare('UPDATE person_duels SET judged = ? WHERE query = ? AND round = ?').run(judged, query, round)
}

export function readDuels(db: Database, query: number): PersonDuel[] {
  return db
    .prepare<[number], Omit<PersonDuel, 'championLeft'> & { championLeft: number | null }>(
      `SELECT query, round, champion, challenger, wait_ms AS waitMilliseconds, showings, choice,
         choice_ms AS choiceMilliseconds, chosen_at AS chosenAt, champion_left AS championLeft, verdict, judged
       FROM person_duels WHERE query = ? ORDER BY round`,
    )
    .all(query)
    .map((row) => ({ ...row, championLeft: row.championLeft === 1 }))
}
