import path from 'node:path'
import type { LoadedModule } from '../foundation/modules/load.ts'
import type { Manifest } from '../store/runs.ts'

/** A file of the user's own that decides a run's results, besides its data. */
export type OwnFile = NonNullable<Manifest['files']>[number]

export function moduleFile({ kind, file, hash, name, label }: LoadedModule): OwnFile {
  return { kind, file: path.basename(file), hash, name, label }
}

/** Which of them is not as the run had it, in words. */
export function changedFile(then: OwnFile[] = [], now: OwnFile[] = []): string | undefined {
  const changed = now.find(({ hash }, index) => then[index]?.hash !== hash) ?? then[now.length]
  return changed && `its ${changed.kind} (${changed.file}) has changed`
}
