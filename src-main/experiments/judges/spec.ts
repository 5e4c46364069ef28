import { z } from 'zod'
import { readingChoices } from '../../datasets/entry.ts'
import { judgings } from '../../judges/judging.ts'

const text = z.string().trim().min(1).max(4000)
const distinct = (names: string[]): boolean => new Set(names).size === names.length

export const judgesSpec = z.strictObject({
  kind: z.literal('judges'),
  name: text.optional(),
  judges: z.array(text).min(1).max(50).refine(distinct, 'A judge is listed twice.'),
  /** Labelled files. With none, the shipped pairs. */
  data: z
    .array(readingChoices.omit({ columns: true }).extend({ file: text }))
    .max(50)
    .default([]),
  judging: z.enum(judgings).default('probabilities'),
  /** The first so many of each file. Default: all. */
  items: z.int().min(1).optional(),
  contextTokens: z.int().min(256).max(1_048_576).default(8192),
})

export type JudgesSpec = z.output<typeof judgesSpec>
