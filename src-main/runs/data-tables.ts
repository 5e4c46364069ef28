// A run's records as rows, for a file or for the library.
import { createWriteStream } from 'node:fs'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { InputError } from '../foundation/errors.ts'
import type { ReportProgress, Work } from '../foundation/progress.ts'
import { saveFile } from '../foundation/save-file.ts'
import { withSmallHeap } from '../foundation/small-heap.ts'
import { tableFormatOf } from '../reports/data-tables/formats.ts'
import { headingsOf, inBatches, rowOf } from '../reports/data-tables/rows.ts'
import { text, type Cell, type DataTable, type Heading } from '../reports/data-tables/table.ts'
import { openSnapshot } from '../store/database.ts'
import type { Lab } from '../store/lab.ts'
import { getRun } from '../store/runs.ts'
import { callsTable } from './calls-table.ts'
import type { Kind } from './kind.ts'
import { kindOf } from './kinds.ts'

export interface OpenTable {
  headings: Heading[]
  rows: Iterable<Cell[]>
  warnings: string[]
  close(): void
}

export interface TableExport {
  run: string
  table: string
  out: string
}

/** What `export --table --json` prints. */
export interface ExportedTable extends TableExport {
  rows: number
  columns: Heading[]
  warnings: string[]
}

export function tablesOf(kind: Kind): DataTable[] {
  return [...kind.dataTables, callsTable]
}

export function listTables(lab: Lab, runId: string): Omit<DataTable, 'read'>[] {
  return tablesOf(kindOf(getRun(lab.db, runId))).map(({ name, description }) => ({ name, description }))
}

/** The rows are those of this moment, whatever the run does while they are read. */
export function openTable(lab: Lab, runId: string, name: string, progress?: ReportProgress): OpenTable {
  const snapshot = openSnapshot(lab.db)
  try {
    // Few pages are read twice, so a larger cache would only fill.
    snapshot.pragma('cache_size = -2000')
    const run = getRun(snapshot, runId)
    const tables = tablesOf(kindOf(run))
    const table = tables.find((each) => each.name === name.trim().toLowerCase())
    if (!table) {
      const names = tables.map((each) => each.name).join(', ')
      throw new InputError(`Run ${run.id} has no table "${name}". Choose one of: ${names}.`)
    }
    const { columns: own, parts, warnings = [] } = table.read(snapshot, run)
    const columns = [text('run', () => run.id), ...own]
    function* rows(): Generator<Cell[]> {
      for (const [done, part] of parts.entries()) {
        progress?.({ stage: 'Writing the table', done, total: parts.length })
        for (const item of part()) yield rowOf(columns, item)
      }
    }
    const unfinished = `Run ${run.id} is not finished, so the table holds only its results so far.`
    return {
      headings: headingsOf(columns),
      rows: rows(),
      warnings: run.status === 'finished' ? warnings : [unfinished, ...warnings],
      close: () => void snapshot.close(),
    }
  } catch (error) {
    snapshot.close()
    throw error
  }
}

export async function exportTable(
  lab: Lab,
  { run, table, out }: TableExport,
  { progress, signal }: Partial<Work> = {},
): Promise<ExportedTable> {
  const format = tableFormatOf(out)
  if (!format) throw new InputError(`The name ${out} gives no format for a table. End it in .csv, .jsonl or .parquet.`)
  const { headings, rows, warnings, close } = openTable(lab, run, table, progress)
  let count = 0
  function* batches(size: number): Generator<Cell[][]> {
    for (const batch of inBatches(rows, size)) {
      count += batch.length
      yield batch
    }
  }
  const chunks = format.encode(headings, batches(format.batchSize), (warning) => warnings.push(warning))
  try {
    await withSmallHeap(() =>
      saveFile(out, (partial) => pipeline(Readable.from(chunks), createWriteStream(partial), { signal })),
    )
  } catch (error) {
    throw signal?.aborted ? signal.reason : error
  } finally {
    close()
  }
  return { run, table, out, rows: count, columns: headings, warnings }
}
