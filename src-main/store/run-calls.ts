import type { CallRecord } from './calls.ts'
import type { Database } from './database.ts'

/** Without the server's address, which names this machine's network. */
export interface StoredCall extends Omit<CallRecord, 'server' | 'request'> {
  createdAt: string
  /** JSON. */
  request: string
}

/** Where the calls that a run has used are stored, oldest first. It holds within one transaction. */
export function listCallPlaces(db: Database, runId: string): number[] {
  return db
    .prepare<[string], number>('SELECT calls.rowid FROM run_calls JOIN calls USING (key) WHERE run_id = ? ORDER BY 1')
    .pluck()
    .all(runId)
}

export function readCallsAt(db: Database, places: number[]): StoredCall[] {
  return db
    .prepare<[string], StoredCall>(
      `SELECT key, owner, purpose, kind, model, digest, server_version AS serverVersion, seed, attempt, items, cause,
         detail, finish, prompt_tokens AS promptTokens, reply_tokens AS replyTokens, milliseconds,
         prompt_milliseconds AS promptMilliseconds, reply_milliseconds AS replyMilliseconds, created_at AS createdAt,
         reply, request
       FROM calls WHERE rowid IN (SELECT value FROM json_each(?)) ORDER BY rowid`,
    )
    .all(JSON.stringify(places))
}
