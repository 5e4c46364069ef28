export type Fields = Record<string, unknown>

/** `at` is its place in the file: "line 3", "item 7". `revised` says that version 0.1.0 read it otherwise. */
export type Entry = { at: string; revised?: boolean } & ({ value: unknown; unquoted?: Unquoted } | { damage: string })

/** The rows that a CSV row of several lines would be, if its quotes were mere text. */
export interface Unquoted {
  rows: Fields[]
  /** What to say if they prove to be rows. */
  refusal: string
}

/** A file whose kind is known. */
export interface Container {
  /** Its kind and dialect, in words. */
  description: string
  isText: boolean
  sheets?: string[]
  /** What it holds besides the rows. */
  notes?: string[]
  /** Its rows, one at a time, from the start. */
  entries(): AsyncIterable<Entry> | Iterable<Entry>
}

/** The columns that a reader needs, by which a table's header is told from the titles above it. */
export interface WantedColumns {
  /** Such as "user, input and output". */
  inWords: string
  /** Those that a table with these names lacks. */
  lacking(names: string[]): string[]
  /** What to do about it. */
  advice(names: string[]): string
}

/** What it takes to find the rows in a file. */
export interface Search {
  encoding?: string
  sheet?: string
  wanted: WantedColumns
  /** Whether a JSON object is one row, rather than a whole table. */
  isRow(fields: Fields): boolean
}

/** A CSV cell in which a program wrote its mark for a missing value, such as R's NA. */
export class Missing {
  readonly mark: string
  constructor(mark: string) {
    this.mark = mark
  }
}

/** Whether a line is a comment or a Markdown fence, as left by hand or by a paste. */
export function isRemark(line: string): boolean {
  return /^(#|\/\/|```\w*$)/.test(line)
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Missing)
}

/** Whether it is a list that holds records and nothing else. */
export function isRecordList(value: unknown): value is Fields[] {
  return Array.isArray(value) && value.length > 0 && value.every(isFields)
}
