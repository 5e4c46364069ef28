// What the library asks of its process. Every input and output is plain data, and every path is absolute.
import path from 'node:path'
import type * as Published from '../../types/index.cjs'
import { Interruption } from '../foundation/errors.ts'
import type { Progress, Work } from '../foundation/progress.ts'
import { inBatches } from '../reports/data-tables/rows.ts'
import type { Cell } from '../reports/data-tables/table.ts'
import type { RunOptions } from '../runs/command-line.ts'
import { exportTable, listTables, openTable, type TableExport } from '../runs/data-tables.ts'
import { runInForeground } from '../runs/foreground.ts'
import { planSpec } from '../runs/plan.ts'
import { currentRun, listedRuns } from '../runs/registry.ts'
import { runDocument } from '../runs/report.ts'
import { parseSpec, readSpecFile, withAbsolutePaths, type SpecInput } from '../runs/spec.ts'
import type { Lab } from '../store/lab.ts'

export type GivenSpec = { file: string } | { json: string; folder: string }

/** The caller's side of a request that takes a while. */
export interface Caller {
  progress(progress: Published.Progress): void
  warn(warning: string): void
  /** Resolves if the caller aborts. */
  aborted(): Promise<void>
}

export interface Service {
  run(input: { spec: GivenSpec } & RunOptions, caller: Caller): Promise<object>
  plan(input: { spec: GivenSpec; pilot: boolean }, caller: Caller): Promise<Published.Plan>
  runs(): object[]
  report(input: { run: string; against?: string }): object
  tables(run: string): Awaited<ReturnType<Published.Lab['tables']>>
  openTable(input: { run: string; name: string }): { cursor: number; names: string[] }
  /** Empty at the end. */
  nextRows(cursor: number): Cell[][]
  closeTable(cursor: number): void
  exportTable(input: TableExport, caller: Caller): Promise<Published.ExportedTable>
  close(): Promise<void>
}

const batchSize = 1 << 18

export function serviceOf(lab: Lab): Service {
  const cursors = new Map<number, { batches: Iterator<Cell[][], void>; close(): void }>()
  let lastCursor = 0
  lab.onClose(() => cursors.forEach(({ close }) => close()))

  function asJob<Result>(caller: Caller, act: (signal: Work['signal']) => Promise<Result>): Promise<Result> {
    const stop = new AbortController()
    void caller.aborted().then(() => stop.abort(new Interruption('Stopped. What was stored is kept.')))
    return lab.start(({ signal }) => act(AbortSignal.any([signal, stop.signal]))).result
  }

  return {
    run: ({ spec, ...options }, caller) =>
      asJob(caller, async (signal) => {
        const progress = (now: Progress): void => caller.progress({ secondsLeft: null, ...now })
        progress({ stage: 'Reading the data', done: 0, total: 1 })
        const name = 'file' in spec ? path.parse(spec.file).name : undefined
        const watcher = { progress, signal, warn: caller.warn }
        return asPrinted((await runInForeground(lab, await written(spec), { ...options, name }, watcher)).document)
      }),
    plan: ({ spec, pilot }, caller) =>
      asJob(caller, async (signal) => planSpec(lab, await written(spec), { pilot, signal })),
    runs: () => listedRuns(lab),
    report: ({ run, against }) => asPrinted(runDocument(lab.db, currentRun(lab, run), { against })),
    tables: (run) => listTables(lab, run),
    openTable({ run, name }) {
      const { headings, rows, close } = openTable(lab, run, name)
      cursors.set(++lastCursor, { batches: inBatches(rows, batchSize), close })
      return { cursor: lastCursor, names: headings.map((heading) => heading.name) }
    },
    nextRows: (cursor) => cursors.get(cursor)!.batches.next().value ?? [],
    closeTable(cursor) {
      cursors.get(cursor)!.close()
      cursors.delete(cursor)
    },
    exportTable: (wanted, caller) => asJob(caller, (signal) => exportTable(lab, wanted, { signal })),
    close: lab.close,
  }
}

async function written(given: GivenSpec): Promise<SpecInput> {
  if ('file' in given) return readSpecFile(given.file)
  const spec: unknown = JSON.parse(given.json)
  parseSpec(spec, 'The spec')
  return withAbsolutePaths(spec as SpecInput, given.folder)
}

function asPrinted(document: object): object {
  return JSON.parse(JSON.stringify(document)) as object
}
