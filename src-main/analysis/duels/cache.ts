// What a dashboard needs of each user and each pool is worked out once, and kept with the run.
import { union } from 'd3'
import type { ZodType } from 'zod'
import { poolDiagnostics, poolDiagnosticsSchema, type PoolDiagnostics } from '../../personas/diagnostics.ts'
import type { Database } from '../../store/database.ts'
import {
  explorationRate,
  listRunUsers,
  listUserAnswers,
  listUserTrials,
  readDocumentsNamed,
} from '../../store/results.ts'
import { saveRunDocument } from '../../store/runs.ts'
import { findPool } from '../../store/subjects.ts'
import { scoreUser, userScoresSchema, type UserScores } from './user-scores.ts'

/** A run's process calls this as users join, so that the window finds the work done. */
export function refreshDuelCache(db: Database, runId: string): void {
  diagnosticsByPool(db, runId, scoresByUser(db, runId))
}

export function scoresByUser(db: Database, runId: string): UserScores[] {
  const users = listRunUsers(db, runId)
  return cached(db, runId, 'cache:scores-1:', userScoresSchema, users, (user) => {
    const trials = listUserTrials(db, runId, user)
    const explored = trials.map((trial) => ({ ...trial, explorationRate: explorationRate(db, trial.id) }))
    return scoreUser(user, explored, listUserAnswers(db, runId, user))
  })
}

export function diagnosticsByPool(
  db: Database,
  runId: string,
  users: { poolId: string }[],
): Map<string, PoolDiagnostics> {
  const pools = [...union(users.map((user) => user.poolId))]
  const diagnostics = cached(db, runId, 'cache:pool-1:', poolDiagnosticsSchema, pools, (pool) =>
    poolDiagnostics(findPool(db, pool)!.personas.map((persona) => persona.embedding)),
  )
  return new Map(pools.map((pool, index) => [pool, diagnostics[index]]))
}

/** Raise the number in a prefix whenever the meaning of its documents changes. */
function cached<Key, Value>(
  db: Database,
  runId: string,
  prefix: string,
  schema: ZodType<Value>,
  keys: Key[],
  compute: (key: Key) => Value,
): Value[] {
  const stored = readDocumentsNamed(db, runId, prefix)
  const fresh = new Map<string, Value>()
  const values = keys.map((key) => {
    const name = prefix + JSON.stringify(key)
    const text = stored.get(name)
    if (text !== undefined) return schema.parse(JSON.parse(text))
    fresh.set(name, compute(key))
    return fresh.get(name)!
  })
  if (fresh.size > 0) {
    db.transaction(() => fresh.forEach((value, name) => saveRunDocument(db, runId, name, value))).immediate()
  }
  return values
}
