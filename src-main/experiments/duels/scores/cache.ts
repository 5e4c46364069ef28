// What a dashboard needs of each user and each pool is worked out once, and kept with the run.
import { union } from 'd3'
import { LRUCache } from 'lru-cache'
import type { ZodType } from 'zod'
import { poolDiagnostics, poolDiagnosticsSchema, type PoolDiagnostics } from '../../../personas/diagnostics.ts'
import type { Database } from '../../../store/database.ts'
import { storeFault } from '../../../store/faults.ts'
import {
  explorationRate,
  listRunUsers,
  listUserAnswers,
  listUserTrials,
  readDocumentsNamed,
  undecidedCauses,
} from '../../../store/results.ts'
import { cacheGeneration, getRun, saveRunDocument } from '../../../store/runs.ts'
import { findPool } from '../../../store/subjects.ts'
import { metricFailures } from '../../../store/text-scores.ts'
import { scoreUser, userScoresSchema, type UserScores } from './user-scores.ts'

/** The documents of recent runs stay parsed, because a screen asks for them every second during a run. */
const parsed = new WeakMap<Database, LRUCache<string, Map<string, unknown>>>()

/** A run's process calls this as users join, so that the window finds the work done. */
export function refreshDuelCache(db: Database, runId: string): void {
  diagnosticsByPool(db, runId, scoresByUser(db, runId))
}

export function scoresByUser(db: Database, runId: string): UserScores[] {
  const users = listRunUsers(db, runId)
  const run = getRun(db, runId)
  const keys = (run.manifest.metrics ?? []).map(({ key }) => key)
  return cached(db, runId, 'cache:scores-3:', userScoresSchema, users, (user) => {
    const answers = listUserAnswers(db, runId, user)
    const undecided = new Set(answers.flatMap((answer) => (answer.undecided > 0 ? answer.trialId : [])))
    const trials = listUserTrials(db, runId, user).map((trial) => ({
      ...trial,
      explorationRate: explorationRate(db, trial.id),
      undecidedCauses: undecided.has(trial.id) ? undecidedCauses(db, trial.id) : [],
      unscored: metricFailures(db, trial.id, keys).map(({ cause }) => cause),
    }))
    return scoreUser(run, user, trials, answers)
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
  if (!parsed.has(db)) parsed.set(db, new LRUCache({ max: 12, memoMethod: () => new Map() }))
  const known = parsed.get(db)!.memo(`${prefix}${runId} ${cacheGeneration(db, runId)}`) as Map<string, Value>
  const names = keys.map((key) => prefix + JSON.stringify(key))
  const stored = names.every((name) => known.has(name)) ? undefined : readDocumentsNamed(db, runId, prefix)
  const fresh = new Map<string, Value>()
  for (const [index, name] of names.entries()) {
    if (known.has(name)) continue
    const text = stored!.get(name)
    const value = text === undefined ? compute(keys[index]) : schema.parse(JSON.parse(text))
    known.set(name, value)
    if (text === undefined) fresh.set(name, value)
  }
  if (fresh.size > 0) keep(db, runId, fresh)
  return names.map((name) => known.get(name)!)
}

/** A lab that cannot be written can still be read, only more slowly. */
function keep(db: Database, runId: string, documents: Map<string, unknown>): void {
  try {
    db.transaction(() => documents.forEach((value, name) => saveRunDocument(db, runId, name, value))).immediate()
  } catch (error) {
    if (!storeFault(error, db.name)) throw error
  }
}
