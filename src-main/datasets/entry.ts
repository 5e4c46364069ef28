import { z } from 'zod'

const text = z.string().trim().min(1).max(4000)
const column = text.optional()
/** Null says that no column has this role, whatever the columns are called. */
const optionalColumn = text.nullable().optional()

const columns = z
  .strictObject({
    user: optionalColumn,
    instruction: optionalColumn,
    input: optionalColumn,
    output: column,
    split: optionalColumn,
    messages: column,
  })
  .superRefine(({ user, messages, ...cells }, context) => {
    const names = [user, messages, ...Object.values(cells)].filter(Boolean)
    const twice = names.find((name, place) => names.indexOf(name) < place)
    if (twice) context.addIssue(`the column "${twice}" has two roles. Give it one.`)
    if (messages && Object.values(cells).some(Boolean))
      context.addIssue('"messages" is for chats, and goes with "user" alone. Remove it, or the other roles.')
  })

const encoding = text.refine(
  isEncoding,
  'not a known encoding. Examples are utf-8, utf-16le, windows-1252, macintosh, shift_jis and gbk.',
)

function isEncoding(label: string): boolean {
  try {
    return new TextDecoder(label).encoding !== ''
  } catch {
    return false
  }
}

/** What settles a reading that the file alone leaves open. None has a default, which would change stored specs. */
export const readingChoices = z.strictObject({
  /** The column that has each role. */
  columns: columns.optional(),
  /** Of text files. Without it they are UTF-8. */
  encoding: encoding.optional(),
  /** Of a workbook. */
  sheet: text.optional(),
})

export type ReadingChoices = z.output<typeof readingChoices>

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
    ...readingChoices.shape,
  })
  .refine(({ bank, file }) => (bank === undefined) !== (file === undefined), 'Give either "bank" or "file".')
  .refine(
    (entry) => entry.bank === undefined || (entry.columns ?? entry.encoding ?? entry.sheet) === undefined,
    '"columns", "encoding" and "sheet" are for a "file". A bank is always UTF-8 JSON, so remove them.',
  )

export type DataEntry = z.output<typeof dataEntry>
