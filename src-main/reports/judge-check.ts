// A run's stored judge check. Its texts are many times the size of its figures, and are read only when asked for.
import { z } from 'zod'
import type { Exhibit, ExhibitPlace, Table } from '../figures/types.ts'
import type { Database } from '../store/database.ts'
import { readCheckExhibits, readCheckFigures } from '../store/judge-checks.ts'
import { parseStored } from './stored.ts'

const value = z.number().nullable()
const cell = z.union([z.string(), value, z.object({ mean: value, low: value, high: value, n: z.number() })])
const quote = z.object({ label: z.string(), text: z.string() })
export const exhibitSchema = z.object({
  title: z.string(),
  context: z.array(quote),
  judged: z.array(quote.extend({ verdict: z.string() })),
})

const checkSchema = z.object({
  warnings: z.array(z.string()),
  table: z.object({
    id: z.string(),
    title: z.string(),
    columns: z.array(
      z.object({
        key: z.string(),
        title: z.string(),
        format: z.enum(['score', 'percent', 'count', 'decimal', 'p']).optional(),
      }),
    ),
    rows: z.array(z.object({ cells: z.record(z.string(), cell), exhibits: z.number().default(0) })),
    notes: z.array(z.string()),
  }),
})

/** `check` names the run's document. Undefined if the run has none. */
export function readJudgeCheck(
  db: Database,
  run: string,
  check: string,
): { table: Table; warnings: string[] } | undefined {
  const stored = parseStored(run, check, checkSchema.optional(), readCheckFigures(db, run, check))
  if (!stored) return undefined
  const rows = stored.table.rows.map(({ cells, exhibits }, row) => ({
    cells,
    ...(exhibits > 0 && { exhibitsAt: { run, check, row } }),
  }))
  return { warnings: stored.warnings, table: { ...stored.table, rows } }
}

export function readExhibits(db: Database, place: ExhibitPlace): Exhibit[] {
  return parseStored(place.run, place.check, z.array(exhibitSchema).default([]), readCheckExhibits(db, place))
}

/** The table with every row's texts in it. */
export function withExhibits(db: Database, table: Table): Table {
  const rows = table.rows.map(({ exhibitsAt, ...row }) =>
    exhibitsAt ? { ...row, exhibits: readExhibits(db, exhibitsAt) } : row,
  )
  return { ...table, rows }
}
