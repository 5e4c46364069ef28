import type { Failure } from '../foundation/outcome.ts'
import { bytesToVector, vectorToBytes } from '../foundation/vectors.ts'
import { prepared, type Database } from './database.ts'

/** How a call ended: with a reply and its finish, or with a cause and its detail. */
export interface CallResult {
  reply: string | null
  finish: 'stop' | 'length' | 'repetition' | null
  cause: Failure['cause'] | null
  detail: string | null
  promptTokens: number
  replyTokens: number
  milliseconds: number
  promptMilliseconds: number
  replyMilliseconds: number
}

export interface CallRecord extends CallResult {
  key: string
  owner: string
  purpose: string
  kind: 'generate' | 'embed'
  model: string
  digest: string
  server: string
  serverVersion: string
  seed: number | null
  attempt: number
  items: number
  request: object
}

/** Token counts and times are means per call. */
interface PurposeStatistics {
  purpose: string
  kind: CallRecord['kind']
  calls: number
  /** Texts embedded, over all calls. For generations, equal to `calls`. */
  items: number
  promptTokens: number
  replyTokens: number
  milliseconds: number
  promptMilliseconds: number
  replyMilliseconds: number
}

export function findCall(db: Database, key: string): CallResult | undefined {
  return prepared(
    db,
    `SELECT reply, finish, cause, detail, prompt_tokens AS promptTokens, reply_tokens AS replyTokens, milliseconds,
     prompt_milliseconds AS promptMilliseconds, reply_milliseconds AS replyMilliseconds FROM calls WHERE key = ?`,
  ).get(key) as CallResult | undefined
}

/** Returns what the store now holds, which is another process's reply if that one came first. */
export function saveCall(db: Database, call: CallRecord): CallResult {
  prepared(
    db,
    `INSERT INTO calls VALUES (@key, @owner, @purpose, @kind, @model, @digest, @server, @serverVersion, @seed, @attempt,
     @items, @cause, @detail, @finish, @promptTokens, @replyTokens, @milliseconds, @promptMilliseconds,
     @replyMilliseconds, @now, @reply, @request) ON CONFLICT DO NOTHING`,
  ).run({ ...call, request: JSON.stringify(call.request), now: new Date().toISOString() })
  return findCall(db, call.key)!
}

/** Drops those of the calls that were stored before an ISO time. */
export function forgetCalls(db: Database, keys: string[], before: string): void {
  prepared(db, 'DELETE FROM calls WHERE key IN (SELECT value FROM json_each(?)) AND created_at < ?').run(
    JSON.stringify(keys),
    before,
  )
}

export function forgetFailedEmbeddings(db: Database): void {
  db.exec("DELETE FROM calls WHERE kind = 'embed' AND cause IS NOT NULL")
}

/** How many numbers a model's stored vectors have, which each batch notes as its reply. */
export function embeddingLength(db: Database, { name, digest }: { name: string; digest: string }): number | undefined {
  return db
    .prepare<[string, string], number>(
      `SELECT reply ->> 'length' FROM calls WHERE model = ? AND digest = ? AND kind = 'embed' AND reply IS NOT NULL`,
    )
    .pluck()
    .get(name, digest)
}

export function findEmbedding(db: Database, key: string): Float32Array | undefined {
  const bytes = prepared(db, 'SELECT vector FROM embeddings WHERE key = ?').pluck().get(key) as Buffer | undefined
  return bytes && bytesToVector(bytes)
}

/** The vectors, by key, and the calls that produced them, all or nothing. */
export function saveEmbeddings(
  db: Database,
  owner: string,
  vectors: Map<string, Float32Array>,
  calls: CallRecord[],
): void {
  const insert = prepared(db, 'INSERT INTO embeddings VALUES (?, ?, ?) ON CONFLICT DO NOTHING')
  db.transaction(() => {
    for (const call of calls) saveCall(db, call)
    for (const [key, vector] of vectors) insert.run(key, owner, vectorToBytes(vector))
  }).immediate()
}

/** Notes that a run has used these calls or embeddings. */
export function linkCalls(db: Database, runId: string, keys: string[]): void {
  prepared(db, 'INSERT OR IGNORE INTO run_calls SELECT ?, value FROM json_each(?)').run(runId, JSON.stringify(keys))
}

/** Notes that a run rests on all that the lab has asked these models about one owner. */
export function linkOwnersCalls(db: Database, runId: string, owner: string, digests: string[]): void {
  db.prepare(
    `INSERT OR IGNORE INTO run_calls
     SELECT @runId, key FROM calls WHERE owner = @owner AND digest IN (SELECT value FROM json_each(@digests))
     UNION ALL SELECT @runId, key FROM embeddings WHERE owner = @owner`,
  ).run({ runId, owner, digests: JSON.stringify(digests) })
}

/** Those that the run meets again are noted again. */
export function unlinkRefusedCalls(db: Database, runId: string): void {
  db.prepare("DELETE FROM run_calls WHERE run_id = ? AND key IN (SELECT key FROM calls WHERE cause = 'refused')").run(
    runId,
  )
}

/** A run's calls that a server refused, and its responses that were blank, by model and purpose, with one's detail. */
export function lostCalls(
  db: Database,
  runId: string,
): { model: string; purpose: string; cause: Failure['cause']; calls: number; detail: string }[] {
  return prepared(
    db,
    `SELECT model, purpose, cause, count(*) AS calls, min(detail) AS detail FROM calls CROSS JOIN run_calls USING (key)
     WHERE cause IN ('refused', 'empty-reply') AND (cause = 'refused' OR purpose = 'response') AND run_id = ?
     GROUP BY model, purpose, cause ORDER BY model, purpose, cause`,
  ).all(runId) as ReturnType<typeof lostCalls>
}

/** Over the calls to `model` that succeeded. */
export function callStatistics(db: Database, model: string): PurposeStatistics[] {
  return db
    .prepare<[string], PurposeStatistics>(
      `SELECT purpose, kind, count(*) AS calls, sum(items) AS items, avg(prompt_tokens) AS promptTokens,
       avg(reply_tokens) AS replyTokens, avg(milliseconds) AS milliseconds,
       avg(prompt_milliseconds) AS promptMilliseconds, avg(reply_milliseconds) AS replyMilliseconds
       FROM calls WHERE model = ? AND cause IS NULL GROUP BY purpose, kind ORDER BY purpose`,
    )
    .all(model)
}
