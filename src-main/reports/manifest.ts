import { withoutFolders } from '../foundation/spec-paths.ts'
import type { Run } from '../store/runs.ts'

/** The part of a report's manifest that every kind of run has. */
export function manifestOf({ id, name, status, source, createdAt, spec, manifest }: Run): object {
  return { run: id, name, status, source, createdAt, spec: withoutFolders(spec), ...manifest }
}
