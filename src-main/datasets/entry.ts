import { z } from 'zod'

const text = z.string().trim().min(1).max(4000)

/** One entry of a spec's `data`. */
export const dataEntry = z
  .strictObject({
    bank: text.optional(),
    file: text.optional(),
    /** What reports call it. Default: the bank's name, or the detected format. */
    name: text.optional(),
    /** A seeded sample of a file, or the first so many of a bank. Default: all. */
    users: z.int().min(1).max(100_000).optional(),
    /** The first so many of each user's queries. */
    queries: z.int().min(1).max(1000).optional(),
    seed: z.number().int().default(1),
    /** Replaces the instruction that opens each response prompt. */
    task: text.optional(),
  })
  .refine(({ bank, file }) => (bank === undefined) !== (file === undefined), 'Give either "bank" or "file".')

export type DataEntry = z.output<typeof dataEntry>
