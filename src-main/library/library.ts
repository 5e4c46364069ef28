// The package's entry. It runs in the caller's process, under Node 20 too, so it must import no store.
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Kind, Lab, ListedRun, RunOptions, RunResult, Spec } from '../../types/index.cjs'
import { InputError } from '../foundation/errors.ts'
import { defaultLabFolder } from '../foundation/locations.ts'
import { connect } from './connection.ts'
import type { Caller, GivenSpec } from './service.ts'

export async function openLab(location: string | URL = defaultLabFolder): Promise<Lab> {
  const folder = absolute(location)
  const { call, isOpen, close } = await connect(folder)
  return {
    folder,
    async run<Name extends Kind>(spec: Spec<Name> | string | URL, options: RunOptions = {}) {
      const input = { spec: given(spec), fresh: options.fresh, retryFailed: options.retryFailed }
      return (await watched(options, (caller) => call('run', input, caller))) as RunResult<Name>
    },
    plan: async (spec, { pilot = true, signal } = {}) =>
      abortable(signal, (caller) => call('plan', { spec: given(spec), pilot }, caller)),
    runs: async () => (await call('runs', undefined)) as ListedRun[],
    report: async <Name extends Kind>(run: string, { against }: { against?: string } = {}) =>
      (await call('report', { run: runId(run), against })) as RunResult<Name>,
    tables: async (run) => call('tables', runId(run)),
    async *table<Shape>(run: string, name: string) {
      const { cursor, names } = await call('openTable', { run: runId(run), name: tableName(name) })
      try {
        for (let rows; (rows = await call('nextRows', cursor)).length > 0;)
          for (const row of rows) yield Object.fromEntries(names.map((key, at) => [key, row[at]])) as Shape
      } finally {
        if (isOpen()) await call('closeTable', cursor)
      }
    },
    exportTable: async (run, table, file, { signal } = {}) =>
      abortable(signal, (caller) =>
        call('exportTable', { run: runId(run), table: tableName(table), out: absolute(file) }, caller),
      ),
    close,
    [Symbol.asyncDispose]: close,
  }
}

/** A script in JavaScript has no types to keep it from passing a whole result, or nothing. */
function textOr(advice: string): (value: unknown) => string {
  return (value) => {
    if (typeof value !== 'string') throw new InputError(advice)
    return value
  }
}

const runId = textOr('Name the run by its id, which a result has under "run".')
const tableName = textOr('Name a table. "lab.tables(run)" lists them.')

function absolute(location: string | URL): string {
  return location instanceof URL ? fileURLToPath(location) : path.resolve(location)
}

function given(spec: Spec | string | URL): GivenSpec {
  if (typeof spec === 'string' || spec instanceof URL) return { file: absolute(spec) }
  return { json: JSON.stringify(spec ?? null), folder: process.cwd() }
}

/** Passes on a request's progress and warnings, and the caller's wish to stop it. */
async function watched<Result>(
  { signal, onProgress, onWarning }: RunOptions,
  request: (caller: Caller) => Promise<Result>,
): Promise<Result> {
  let stop!: () => void
  const aborted = new Promise<void>((resolve) => (stop = resolve))
  const thrown: unknown[] = []
  const guarded =
    <Value>(listener?: (value: Value) => unknown) =>
    async (value: Value): Promise<void> => {
      try {
        await listener?.(value)
      } catch (error) {
        thrown.push(error)
        stop()
      }
    }
  signal?.addEventListener('abort', stop)
  if (signal?.aborted) stop()
  try {
    const result = await request({ progress: guarded(onProgress), warn: guarded(onWarning), aborted: () => aborted })
    if (thrown.length > 0) throw thrown[0]
    return result
  } finally {
    signal?.removeEventListener('abort', stop)
  }
}

/** For work that has no result unless it ends. */
async function abortable<Result>(
  signal: AbortSignal | undefined,
  request: (caller: Caller) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted()
  return watched({ signal }, request).catch((error: unknown) => {
    throw signal?.aborted ? signal.reason : error
  })
}
