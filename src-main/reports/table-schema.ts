import { z } from 'zod'
import type { Table } from '../figures/types.ts'

const value = z.number().nullable()
const cell = z.union([z.string(), value, z.object({ mean: value, low: value, high: value, n: z.number() })])
const quote = z.object({ label: z.string(), text: z.string() })
export const exhibitSchema = z.object({
  title: z.string(),
  context: z.array(quote),
  judged: z.array(quote.extend({ verdict: z.string() })),
})

/** For a table that was stored, and so may come from an imported file. */
export const tableSchema: z.ZodType<Table> = z.object({
  id: z.string(),
  title: z.string(),
  columns: z.array(
    z.object({
      key: z.string(),
      title: z.string(),
      format: z.enum(['score', 'percent', 'count', 'decimal', 'p']).optional(),
    }),
  ),
  rows: z.array(z.object({ cells: z.record(z.string(), cell), exhibits: z.array(exhibitSchema).optional() })),
  notes: z.array(z.string()),
})
