// What `import … from 'persona-lab'` gives. These files import no package, so that a user needs no other types.
/// <reference lib="esnext.disposable" />
import type { Kind, Plan, RunResult, RunStatus } from './results.cjs'

export type * from './modules.cjs'
export type * from './results.cjs'

/** Opens a lab's folder, and makes it if there is none. With no folder, it is the lab that the app and the command open. */
export function openLab(folder?: string | URL): Promise<Lab>

/** What a spec file would hold. Its paths are relative to the working directory. */
export interface Spec<Name extends Kind = Kind> {
  kind: Name
  [key: string]: unknown
}

export interface Progress {
  /** What is happening, in words. */
  stage: string
  done: number
  total: number
  secondsLeft: number | null
}

export interface RunOptions {
  /** Aborting pauses the run, and `run` then gives its results so far. */
  signal?: AbortSignal
  /** If either of these two throws, the run pauses and `run` rejects with that error. */
  onProgress?(progress: Progress): unknown
  /** For what is worth knowing before the run ends. The result lists every warning. */
  onWarning?(warning: string): unknown
  /** As `--fresh`. */
  fresh?: boolean
  /** As `--retry-failed`. */
  retryFailed?: boolean
}

export interface ListedRun {
  run: string
  name: string
  kind: Kind
  source: 'live' | 'recorded'
  origin: 'local' | 'imported' | 'sample'
  status: RunStatus
  cause: string | null
  progress: Progress | null
  createdAt: string
}

/** A missing value is null. */
export type Row = Record<string, string | number | boolean | null>

export interface ExportedTable {
  run: string
  table: string
  out: string
  rows: number
  columns: { name: string; type: 'text' | 'integer' | 'number' | 'boolean' }[]
  warnings: string[]
}

/** Bad input rejects with an error whose `name` is "InputError", and a fault of the machine with an "Interruption". */
export interface Lab extends AsyncDisposable {
  readonly folder: string
  /** Starts or resumes a spec's run, and gives what `run --json` prints. Check its `status`. */
  run<Name extends Kind = Kind>(spec: Spec<Name> | string | URL, options?: RunOptions): Promise<RunResult<Name>>
  /** The calls, tokens and hours that a run would take. Without the pilot, it calls no model and gives no time. */
  plan(spec: Spec | string | URL, options?: { pilot?: boolean; signal?: AbortSignal }): Promise<Plan>
  /** What `runs --json` prints: the lab's runs, newest first. */
  runs(): Promise<ListedRun[]>
  /** What `report --json` prints. `against` is the label that the others are tested against. */
  report<Name extends Kind = Kind>(run: string, options?: { against?: string }): Promise<RunResult<Name>>
  /** The tables that a run has. */
  tables(run: string): Promise<{ name: string; description: string }[]>
  /** A table's rows with their full texts, read a batch at a time. */
  table<Shape extends object = Row>(run: string, name: string): AsyncGenerator<Shape, void>
  /** Writes a table to a .csv, .jsonl or .parquet file, as `export --table` does. */
  exportTable(run: string, name: string, file: string | URL, options?: { signal?: AbortSignal }): Promise<ExportedTable>
  /** Pauses any run under way, and ends the lab's processes. */
  close(): Promise<void>
}
