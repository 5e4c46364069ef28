import type { Database } from './database.ts'

/** One assistant's sessions with one profile, under one seed. */
export interface ConversationKey {
  runId: string
  assistant: string
  profile: string
  seed: number
}

/** Both count from 1. */
export interface Moment {
  session: number
  turn: number
}

export interface StoredTurn<Trace> extends Moment {
  /** Null where it failed. */
  message: string | null
  reply: string | null
  /** Whether the reply stopped at its token cap. */
  cut: boolean
  duels: number
  generations: number
  trace: Trace
}

export interface StoredScoring extends Moment {
  /** By metric, null for NA. Null itself where the scoring failed. An extra metric whose scoring failed is left out. */
  scores: Record<string, number | null> | null
  /** By metric, or one under "turn". */
  reasons: Record<string, string>
}

export interface Fact {
  fact: string
  kind: 'explicit' | 'implicit'
}

export interface FactCheck {
  correct: boolean
  used: boolean
}

export interface StoredMemory {
  /** Null where the assistant's list failed. */
  facts: Fact[] | null
  /** One per fact, null where its check failed. Null itself until the judge is done. */
  checks: (FactCheck | null)[] | null
}

export interface Incident extends Moment {
  step: string
  /** A failure's cause, "dropped-sessions", "cut-short", "recital" or "out-of-role". */
  kind: string
  detail: string
}

export type Keyed<Row> = Row & Omit<ConversationKey, 'runId'>

const one = 'run_id = @runId AND assistant = @assistant AND profile = @profile AND seed = @seed'
const keyValues = '@runId, @assistant, @profile, @seed'

const parsed = <Value>(text: string | null): Value => (text === null ? null : JSON.parse(text)) as Value
const json = (value: unknown): string | null => (value === null ? null : JSON.stringify(value))

export function saveTurn(db: Database, key: ConversationKey, turn: StoredTurn<object>, incidents: Incident[]): void {
  saveWith(db, key, incidents, () =>
    db
      .prepare(
        `INSERT INTO likebench_turns
         VALUES (${keyValues}, @session, @turn, @cut, @duels, @generations, @message, @reply, @trace)`,
      )
      .run({ ...key, ...turn, cut: Number(turn.cut), trace: json(turn.trace) }),
  )
}

export function saveScoring(db: Database, key: ConversationKey, scoring: StoredScoring, incidents: Incident[]): void {
  saveWith(db, key, incidents, () =>
    db
      .prepare(`INSERT INTO likebench_scorings VALUES (${keyValues}, @session, @turn, @scores, @reasons)`)
      .run({ ...key, ...scoring, scores: json(scoring.scores), reasons: json(scoring.reasons) }),
  )
}

export function saveMemory(db: Database, key: ConversationKey, memory: StoredMemory, incidents: Incident[]): void {
  saveWith(db, key, incidents, () =>
    db
      .prepare(`INSERT OR REPLACE INTO likebench_memories VALUES (${keyValues}, @facts, @checks)`)
      .run({ ...key, facts: json(memory.facts), checks: json(memory.checks) }),
  )
}

/** A result and its incidents are stored together or not at all. */
function saveWith(db: Database, key: ConversationKey, incidents: Incident[], save: () => void): void {
  db.transaction(() => {
    save()
    for (const [position, incident] of incidents.entries()) {
      db.prepare(
        `INSERT INTO likebench_incidents VALUES (${keyValues}, @session, @turn, @position, @step, @kind, @detail)`,
      ).run({ ...key, ...incident, position })
    }
  }).immediate()
}

export function readTurns<Trace>(db: Database, key: ConversationKey): StoredTurn<Trace>[] {
  return db
    .prepare<ConversationKey, Omit<StoredTurn<string>, 'cut'> & { cut: number }>(
      `SELECT session, turn, message, reply, cut, duels, generations, trace FROM likebench_turns
       WHERE ${one} ORDER BY session, turn`,
    )
    .all(key)
    .map((row) => ({ ...row, cut: row.cut === 1, trace: parsed(row.trace) }))
}

export function readScorings(db: Database, key: ConversationKey): StoredScoring[] {
  return db
    .prepare<ConversationKey, Moment & { scores: string | null; reasons: string }>(
      `SELECT session, turn, scores, reasons FROM likebench_scorings WHERE ${one} ORDER BY session, turn`,
    )
    .all(key)
    .map((row) => ({ ...row, scores: parsed(row.scores), reasons: parsed(row.reasons) }))
}

export function readMemory(db: Database, key: ConversationKey): StoredMemory | undefined {
  const row = db
    .prepare<ConversationKey, { facts: string | null; checks: string | null }>(
      `SELECT facts, checks FROM likebench_memories WHERE ${one}`,
    )
    .get(key)
  return row && { facts: parsed(row.facts), checks: parsed(row.checks) }
}

export function readIncidents(db: Database, key: ConversationKey): Incident[] {
  return db
    .prepare<ConversationKey, Incident>(
      `SELECT session, turn, step, kind, detail FROM likebench_incidents WHERE ${one} ORDER BY session, turn, position`,
    )
    .all(key)
}

export interface TurnOutcome extends Moment {
  /** "unanswered" where the message or reply failed, and "failed" where the scoring did. */
  status: 'scored' | 'pending' | 'failed' | 'unanswered'
  scores: StoredScoring['scores']
  /** 1 if the simulated user wrote a message. */
  written: number
  cut: number
  duels: number
  generations: number
}

/** Every turn of a run, or of `only` one of its conversations, without its text. */
export function readTurnOutcomes(db: Database, runId: string, only?: ConversationKey): Keyed<TurnOutcome>[] {
  return db
    .prepare<[object], Keyed<Omit<TurnOutcome, 'scores'>> & { scores: string | null }>(
      `SELECT assistant, profile, seed, session, turn, cut, duels, generations, scores, message IS NOT NULL AS written,
         CASE WHEN reply IS NULL THEN 'unanswered' WHEN s.run_id IS NULL THEN 'pending'
           WHEN scores IS NULL THEN 'failed' ELSE 'scored' END AS status
       FROM likebench_turns t LEFT JOIN likebench_scorings s USING (run_id, assistant, profile, seed, session, turn)
       WHERE ${only ? one : 'run_id = @runId'} ORDER BY assistant, profile, seed, session, turn`,
    )
    .all({ ...only, runId })
    .map((row) => ({ ...row, scores: parsed(row.scores) }))
}

export function readMemories(db: Database, runId: string): Keyed<StoredMemory>[] {
  return db
    .prepare<[string], Keyed<{ facts: string | null; checks: string | null }>>(
      'SELECT assistant, profile, seed, facts, checks FROM likebench_memories WHERE run_id = ?',
    )
    .all(runId)
    .map((row) => ({ ...row, facts: parsed(row.facts), checks: parsed(row.checks) }))
}

export type IncidentCount = Keyed<{ step: string; kind: string; count: number; firstSession: number | null }>

export function countIncidents(db: Database, runId: string): IncidentCount[] {
  return db
    .prepare<[string], IncidentCount>(
      `SELECT assistant, profile, seed, step, kind, count(*) AS count, min(nullif(session, 0)) AS firstSession
       FROM likebench_incidents WHERE run_id = ? GROUP BY assistant, profile, seed, step, kind`,
    )
    .all(runId)
}

/** Drops how a conversation was judged, and with `alsoTurns` what was said. */
export function dropConversation(
  db: Database,
  key: ConversationKey,
  judgeSteps: readonly string[],
  alsoTurns: boolean,
): void {
  const run = (sql: string, condition = ''): unknown =>
    db.prepare(`${sql} WHERE ${one} ${condition}`).run({ ...key, judgeSteps: json(judgeSteps) })
  run('DELETE FROM likebench_scorings')
  run('DELETE FROM likebench_incidents', 'AND step IN (SELECT value FROM json_each(@judgeSteps))')
  run('UPDATE likebench_memories SET checks = NULL')
  if (alsoTurns) for (const table of ['turns', 'memories', 'incidents']) run(`DELETE FROM likebench_${table}`)
}

/** Copies what was said, and nothing of how it was judged. */
export function copyConversations(db: Database, from: string, to: string, judgeSteps: readonly string[]): void {
  const copy = (table: string, columns: string, condition = ''): unknown =>
    db
      .prepare(`INSERT INTO ${table} SELECT @to, ${columns} FROM ${table} WHERE run_id = @from ${condition}`)
      .run({ from, to, judgeSteps: json(judgeSteps) })
  copy('likebench_turns', 'assistant, profile, seed, session, turn, cut, duels, generations, message, reply, trace')
  copy('likebench_memories', 'assistant, profile, seed, facts, NULL')
  copy(
    'likebench_incidents',
    'assistant, profile, seed, session, turn, position, step, kind, detail',
    'AND step NOT IN (SELECT value FROM json_each(@judgeSteps))',
  )
}
