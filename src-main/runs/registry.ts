import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { InputError } from '../foundation/errors.ts'
import { hashOf } from '../foundation/hash.ts'
import { packageFolder } from '../foundation/locations.ts'
import { mapPaths } from '../foundation/spec-paths.ts'
import type { Lab } from '../store/lab.ts'
import { removeRun } from '../store/run-removal.ts'
import { findRun, getRun, insertRun, listRuns, updateRun, type Manifest, type Run } from '../store/runs.ts'
import type { Experiment } from './kind.ts'
import { experimentOf } from './kinds.ts'
import { lockRun } from './lock.ts'
import type { Spec } from './spec.ts'

export function newRunId(): string {
  return randomBytes(4).toString('hex')
}

/** The same spec, data and prompts are the same run, wherever the files lie. */
export function identityOf(spec: Spec, experiment: Experiment): string {
  return hashOf(
    mapPaths(spec, () => ''),
    experiment.data.map(({ hash }) => hash),
    experiment.prompts,
    experiment.revision,
  )
}

/** The latest run of this spec, or with `fresh`, or if there is none, a new one that has not started. */
export async function runFor(
  lab: Lab,
  spec: Spec,
  { name, fresh = false }: { name?: string; fresh?: boolean } = {},
): Promise<Run> {
  const experiment = await experimentOf(spec)
  const identity = identityOf(spec, experiment)
  const { data, departures, warnings, source } = experiment
  const manifest: Manifest = {
    data,
    departures,
    warnings,
    models: {},
    prompts: experiment.prompts,
    versions: { ...versions(), results: String(experiment.revision) },
  }
  return lab.db
    .transaction(() => {
      const earlier = fresh ? undefined : listRuns(lab.db).find((run) => run.identity === identity)
      if (!earlier) {
        const title = spec.name ?? name ?? data.map((entry) => entry.name).join(', ')
        return insertRun(lab.db, {
          id: newRunId(),
          identity,
          kind: spec.kind,
          name: title,
          source,
          spec,
          manifest,
          status: 'paused',
        })
      }
      // The files may have moved.
      if (earlier.status !== 'finished') updateRun(lab.db, earlier.id, { spec })
      return getRun(lab.db, earlier.id)
    })
    .immediate()
}

/** Newest first. A run whose process has gone is marked as paused. */
export function currentRuns(lab: Lab): Run[] {
  return listRuns(lab.db).map((run) => checkedForLife(lab, run))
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

export function deleteRun(lab: Lab, id: string): void {
  const { name } = getRun(lab.db, id)
  const release = lockRun(lab, id)
  if (!release) throw new InputError(`"${name}" is running. Pause or cancel it, then delete it.`)
  try {
    removeRun(lab.db, id)
  } finally {
    release()
  }
}

function checkedForLife(lab: Lab, run: Run): Run {
  const release = run.status === 'running' && lockRun(lab, run.id)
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
