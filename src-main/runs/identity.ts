// A run is what the user wrote, its data, its models' digests, its own code, and the prompts that it uses.
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { hashOf } from '../foundation/hash.ts'
import { mapPaths } from '../foundation/spec-paths.ts'
import { changeOf } from '../models/locate.ts'
import type { Lab } from '../store/lab.ts'
import type { Manifest, Run } from '../store/runs.ts'
import type { Experiment, Spec } from './kind.ts'
import { changedFile } from './own-files.ts'
import { parseSpec, type SpecInput } from './spec.ts'

/** Wherever its files lie. Only a swept file's name counts, because conditions go by it. */
export function specHash(spec: SpecInput): string {
  return hashOf(mapPaths(spec, (file, [key]) => (key === 'sweep' ? path.basename(file) : '')))
}

/**
 * Whether the run is of this spec and these files. A spec is the same if it was written the same, whatever has become of
 * the defaults, or if it comes to the same settings.
 */
export function isOfSpec(run: Run, written: SpecInput, spec: Spec, { data }: Experiment): boolean {
  const hashes = (entries: Manifest['data']): string[] => entries.map(({ hash }) => hash)
  if (run.origin !== 'local' || run.kind !== spec.kind) return false
  if (!isDeepStrictEqual(hashes(run.manifest.data), hashes(data))) return false
  return run.manifest.written === specHash(written) || specHash(parseSpec(run.spec, `Run ${run.id}`)) === specHash(spec)
}

/** Why the run cannot go on with this data and code. Undefined if it can. */
export function breakFrom({ manifest }: Run, { data, revision, files }: Experiment): string | undefined {
  const changed = changedFile(manifest.files, files)
  if (changed) return changed
  if (manifest.versions.results !== String(revision))
    return 'this version of Persona Lab computes its results differently'
  for (const [index, now] of data.entries()) {
    const then = manifest.data[index]
    if (then.hash !== now.hash) return `its data (${then.name}) have changed`
    const isReadAlike =
      then.format === now.format &&
      then.users === now.users &&
      then.tokenizer === now.tokenizer &&
      (then.reading === undefined ? !now.revised : then.reading === now.reading)
    if (!isReadAlike) return `this version of Persona Lab reads its data (${then.name}) differently`
  }
  return undefined
}

/**
 * Why a run of this spec no longer stands for it. Undefined if it does. An unfinished run goes on with its own prompts
 * and defaults, while a finished one is the answer only if today's would give the same.
 */
export async function whyOutdated(lab: Lab, run: Run, spec: Spec, experiment: Experiment): Promise<string | undefined> {
  const { manifest } = run
  const hasSameSettings = specHash(parseSpec(run.spec, `Run ${run.id}`)) === specHash(spec)
  if (run.status === 'finished') {
    if (!hasSameSettings) return 'a default has changed'
    const edited = Object.entries(experiment.prompts).find(([name, text]) => (manifest.prompts[name] ?? text) !== text)
    if (edited) return `the prompt "${edited[0]}" has changed`
  }
  const broken = hasSameSettings ? breakFrom(run, experiment) : changedFile(manifest.files, experiment.files)
  if (broken) return broken
  for (const [name, pin] of Object.entries(manifest.models)) {
    const change = await changeOf(lab, name, pin)
    if (change) return `the model "${name}" has changed (${change})`
  }
  return undefined
}
