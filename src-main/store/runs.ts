import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { InputError } from '../foundation/errors.ts'
import type { TimedProgress } from '../foundation/progress.ts'
import type { Database } from './database.ts'

export type RunStatus = 'queued' | 'running' | 'paused' | 'cancelled' | 'failed' | 'finished'

const manifestSchema = z.object({
  data: z.array(
    z.object({
      name: z.string(),
      format: z.string(),
      hash: z.string(),
      users: z.number(),
      /** The hash of what was read from the file: its users, with their histories and queries. */
      reading: z.string().optional(),
      /** Whether version 0.1.0, which kept no such hash, read the file otherwise. */
      revised: z.boolean().optional(),
      tokenizer: z.enum(['compatible', 'unicode']).optional(),
      /** Where a bank says that it comes from. */
      credit: z.string().optional(),
      writtenReferences: z.boolean().optional(),
      skipped: z.array(z.object({ reason: z.string(), count: z.number() })),
    }),
  ),
  /** By name, pinned when the run first starts. */
  models: z.record(
    z.string(),
    z.object({
      digest: z.string(),
      serverVersion: z.string(),
      contextTokens: z.number(),
      queryPrefix: z.string().optional(),
    }),
  ),
  prompts: z.record(z.string(), z.string()),
  /** The user's own modules, prompts and persona pools. A module also has the name that it gives itself, and its label. */
  files: z
    .array(
      z.object({
        kind: z.string(),
        file: z.string(),
        hash: z.string(),
        name: z.string().optional(),
        label: z.string().optional(),
      }),
    )
    .optional(),
  /**
   * The metrics that were scored apart from the trials. `key` is what their scores are stored under. An inherited one comes
   * from the run that this one scores again, so its scores can be read and not asked for.
   */
  metrics: z
    .array(z.object({ name: z.string(), key: z.string(), isMain: z.boolean(), isInherited: z.boolean().optional() }))
    .optional(),
  /** The hash of the spec as its author wrote it, before defaults. */
  written: z.string().optional(),
  versions: z.record(z.string(), z.string()),
  /** Where this run differs from its paper. */
  departures: z.array(z.string()),
  warnings: z.array(z.string()),
})

/** What a reader needs to trust or repeat a run. */
export type Manifest = z.output<typeof manifestSchema>

export type RunMetric = NonNullable<Manifest['metrics']>[number]

export interface Run {
  id: string
  identity: string
  kind: string
  name: string
  source: 'live' | 'recorded'
  origin: 'local' | 'imported' | 'sample'
  /** Validated, with defaults filled in and absolute paths. Parse it with the kind's schema. */
  spec: unknown
  manifest: Manifest
  status: RunStatus
  cause: string | null
  request: 'pause' | 'cancel' | null
  progress: TimedProgress | null
  /** Totals over every attempt. */
  liveCalls: number
  storedCalls: number
  seconds: number
  createdAt: string
  updatedAt: string
}

export type NewRun = Pick<Run, 'id' | 'identity' | 'kind' | 'name' | 'source' | 'spec' | 'manifest' | 'status'>

const select = `SELECT id, identity, kind, name, source, origin, spec, manifest, status, cause, request, progress,
  live_calls AS liveCalls, stored_calls AS storedCalls, seconds, created_at AS createdAt, updated_at AS updatedAt FROM runs`

type Row = Omit<Run, 'spec' | 'manifest' | 'progress'> & { spec: string; manifest: string; progress: string | null }

export function insertRun(db: Database, run: NewRun): Run {
  db.prepare(
    `INSERT INTO runs (id, identity, kind, name, source, origin, spec, manifest, status, created_at, updated_at)
     VALUES (@id, @identity, @kind, @name, @source, 'local', @spec, @manifest, @status, @now, @now)`,
  ).run({
    ...run,
    spec: JSON.stringify(run.spec),
    manifest: JSON.stringify(run.manifest),
    now: new Date().toISOString(),
  })
  return getRun(db, run.id)
}

/** The identity of a run whose rows are still being copied from its file. No list shows it. */
export const partialImport = 'partial import'

/** Newest first. */
export function listRuns(db: Database): Run[] {
  return db
    .prepare<[string], Row>(`${select} WHERE identity <> ? ORDER BY created_at DESC`)
    .all(partialImport)
    .map(toRun)
}

export function findRun(db: Database, id: string): Run | undefined {
  const row = db.prepare<[string], Row>(`${select} WHERE id = ?`).get(id)
  return row && toRun(row)
}

export function getRun(db: Database, id: string): Run {
  const run = findRun(db, id)
  if (!run) throw new InputError(`This lab has no run "${id}". List its runs with "persona-lab runs".`)
  return run
}

export function updateRun(db: Database, id: string, change: Partial<Run>): void {
  db.transaction(() => {
    const run = { ...getRun(db, id), ...change }
    db.prepare(
      `UPDATE runs SET identity = @identity, name = @name, origin = @origin, spec = @spec, manifest = @manifest, status = @status,
       cause = @cause, request = @request, progress = @progress, live_calls = @liveCalls, stored_calls = @storedCalls,
       seconds = @seconds, updated_at = @now WHERE id = @id`,
    ).run({
      ...run,
      spec: JSON.stringify(run.spec),
      manifest: JSON.stringify(run.manifest),
      progress: run.progress && JSON.stringify(run.progress),
      now: new Date().toISOString(),
    })
  }).immediate()
}

export function saveRunDocument(db: Database, runId: string, name: string, document: unknown): void {
  db.prepare('INSERT OR REPLACE INTO run_documents VALUES (?, ?, ?)').run(runId, name, JSON.stringify(document))
}

/** Undefined if there is none. */
export function readRunDocument(db: Database, runId: string, name: string): unknown {
  const text = db
    .prepare<[string, string], string>('SELECT document FROM run_documents WHERE run_id = ? AND name = ?')
    .pluck()
    .get(runId, name)
  return text === undefined ? undefined : JSON.parse(text)
}

/** Changes when a run's cached analyses are dropped, so that other processes drop their copies too. */
export function cacheGeneration(db: Database, runId: string): string {
  return String(readRunDocument(db, runId, 'cache:generation') ?? '')
}

export function dropCache(db: Database, runId: string): void {
  db.prepare("DELETE FROM run_documents WHERE run_id = ? AND name LIKE 'cache:%'").run(runId)
  saveRunDocument(db, runId, 'cache:generation', randomUUID())
}

export function removeRunDocument(db: Database, runId: string, name: string): void {
  db.prepare('DELETE FROM run_documents WHERE run_id = ? AND name = ?').run(runId, name)
}

function toRun(row: Row): Run {
  return {
    ...row,
    spec: JSON.parse(row.spec),
    manifest: manifestSchema.parse(JSON.parse(row.manifest)),
    progress: row.progress === null ? null : (JSON.parse(row.progress) as Run['progress']),
  }
}
