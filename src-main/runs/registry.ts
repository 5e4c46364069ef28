import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { InputError } from '../foundation/errors.ts'
import { hashOf } from '../foundation/hash.ts'
import { packageFolder } from '../foundation/locations.ts'
import { withPathsOf } from '../foundation/spec-paths.ts'
import { compact } from '../store/database.ts'
import type { Lab } from '../store/lab.ts'
import { removeRun } from '../store/run-removal.ts'
import { findRun, getRun, insertRun, listRuns, updateRun, type Manifest, type Run } from '../store/runs.ts'
import { isOfSpec, specHash, whyOutdated } from './identity.ts'
import type { Experiment, Spec } from './kind.ts'
import { experimentOf } from './kinds.ts'
import { lockRun } from './lock.ts'
import { parseSpec, type SpecInput } from './spec.ts'

export function newRunId(): string {
  return randomBytes(4).toString('hex')
}

/** A spec with the run that stands for it, or with why none does. */
export interface Lookup {
  spec: Spec
  experiment: Experiment
  run?: Run
  /** Where the spec has runs and all are out of date: why the latest is, as a sentence. */
  notice?: string
}

/** `written` has absolute paths, and no defaults filled in. */
export async function findRunOf(lab: Lab, written: SpecInput): Promise<Lookup> {
  const spec = parseSpec(written, 'The spec')
  const experiment = await experimentOf(spec, lab.db)
  let notice: string | undefined
  for (const run of listRuns(lab.db).filter((each) => isOfSpec(each, written, spec, experiment))) {
    const why = await whyOutdated(lab, run, spec, experiment)
    if (!why) return { spec, experiment, run }
    notice ??= `This is a new run, because ${why} since run ${run.id} of the same spec.`
  }
  return { spec, experiment, notice }
}

/** The latest run of this spec, or with `fresh`, or if there is none, a new one that has not started. */
export async function runFor(
  lab: Lab,
  written: SpecInput,
  { name, fresh = false }: { name?: string; fresh?: boolean } = {},
): Promise<Run> {
  const known = new Set(listRuns(lab.db).map(({ id }) => id))
  const { spec, experiment, run, notice } = await findRunOf(lab, written)
  const { data, departures, warnings, source, prompts, revision, metrics, files = [] } = experiment
  const manifest: Manifest = {
    data,
    departures,
    warnings: notice ? [notice, ...warnings] : warnings,
    models: {},
    prompts,
    metrics,
    ...(files.length > 0 && { files }),
    written: specHash(written),
    versions: { ...versions(), results: String(revision) },
  }
  const identity = hashOf(
    manifest.written,
    [...data, ...files].map(({ hash }) => hash),
  )
  return lab.db
    .transaction(() => {
      // Another process may have started the same spec while the servers were being asked.
      const twin = listRuns(lab.db).find((each) => each.identity === identity && !known.has(each.id))
      const earlier = fresh ? undefined : (twin ?? (run && findRun(lab.db, run.id)))
      if (!earlier) {
        const title = spec.name ?? name ?? experiment.title ?? data.map((entry) => entry.name).join(', ')
        const { kind } = spec
        return insertRun(lab.db, {
          id: newRunId(),
          identity,
          kind,
          name: title,
          source,
          spec,
          manifest,
          status: 'paused',
        })
      }
      // The files may have moved.
      if (earlier.status !== 'finished') updateRun(lab.db, earlier.id, { spec: withPathsOf(earlier.spec, spec) })
      return getRun(lab.db, earlier.id)
    })
    .immediate()
}

/** Newest first. A run whose process has gone is marked as paused. */
export function currentRuns(lab: Lab): Run[] {
  return listRuns(lab.db).map((run) => checkedForLife(lab, run))
}

type Listed = Pick<Run, 'name' | 'kind' | 'source' | 'origin' | 'status' | 'cause' | 'progress' | 'createdAt'>

/** What `runs --json` prints. */
export function listedRuns(lab: Lab): (Listed & { run: string })[] {
  return currentRuns(lab).map(({ id, name, kind, source, origin, status, cause, progress, createdAt }) => ({
    run: id,
    ...{ name, kind, source, origin, status, cause, progress, createdAt },
  }))
}

export function currentRun(lab: Lab, id: string): Run {
  return checkedForLife(lab, getRun(lab.db, id))
}

/** Asks for a run to go on. Whichever process then takes its lock does the work, unless it is stopped first. */
export function requestRun(lab: Lab, id: string): boolean {
  if (['finished', 'running', 'queued'].includes(currentRun(lab, id).status)) return false
  updateRun(lab.db, id, { status: 'queued', cause: null })
  return true
}

/** Pauses or cancels a run, whichever process holds it. Either way, what is stored stays. */
export function stopRun(lab: Lab, id: string, request: 'pause' | 'cancel'): void {
  const { status } = currentRun(lab, id)
  if (status === 'running') updateRun(lab.db, id, { request })
  else if (status !== 'finished')
    updateRun(lab.db, id, { status: request === 'pause' ? 'paused' : 'cancelled', cause: null })
}

/** With `withCalls`, the stored calls that no other run uses go too, and the lab's file shrinks. */
export function deleteRun(lab: Lab, id: string, { withCalls = false } = {}): { calls: number; freedBytes: number } {
  const { name } = getRun(lab.db, id)
  if (withCalls) requireNoOtherRunning(lab, id, 'delete stored calls')
  const release = lockRun(lab, id)
  if (!release) throw new InputError(`"${name}" is running. Pause or cancel it, then delete it.`)
  try {
    const calls = removeRun(lab.db, id, withCalls)
    return { calls, freedBytes: withCalls ? compact(lab.db) : 0 }
  } finally {
    release()
  }
}

/** A run under way may be about to use any stored call or trial. */
export function requireNoOtherRunning(lab: Lab, id: string, action: string): void {
  const other = currentRuns(lab).find((run) => run.id !== id && run.status === 'running')
  if (other) throw new InputError(`"${other.name}" is running. Pause it or let it finish, then ${action}.`)
}

function checkedForLife(lab: Lab, run: Run): Run {
  const release = run.status === 'running' && !lab.isReadOnly && lockRun(lab, run.id)
  if (!release) return run
  try {
    if (findRun(lab.db, run.id)?.status === 'running') {
      updateRun(lab.db, run.id, {
        status: 'paused',
        request: null,
        cause: 'The process that ran it ended. Resume it: nothing stored is lost.',
      })
    }
    return findRun(lab.db, run.id) ?? run
  } finally {
    release()
  }
}

function versions(): Manifest['versions'] {
  const { version } = JSON.parse(readFileSync(path.join(packageFolder, 'package.json'), 'utf8')) as { version: string }
  return { 'persona-lab': version, node: process.versions.node, platform: `${process.platform} ${process.arch}` }
}

export function requireLocal(run: Run): void {
  if (run.origin !== 'local')
    throw new InputError(
      `"${run.name}" was imported, so it can be read but not run. Start its spec with your own data, or have it exported with its calls.`,
    )
}
