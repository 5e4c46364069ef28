import { union } from 'd3'
import { withoutFolders } from '../foundation/spec-paths.ts'
import type { Run } from '../store/runs.ts'

/** The part of a report's manifest that every kind of run has. */
export function manifestOf({ id, name, status, source, createdAt, spec, manifest }: Run): object {
  return { run: id, name, status, source, createdAt, spec: withoutFolders(spec), ...manifest }
}

/** The sentence that names a run's modules, each with the start of its hash. */
export function ownCodeOf({ manifest }: Run): string | false {
  const modules = (manifest.files ?? []).filter(({ name }) => name !== undefined)
  const code = [...union(modules.map(({ file, hash }) => `${file} (${hash.slice(0, 8)})`))]
  return code.length > 0 && `The user's own code: ${code.join(', ')}.`
}
