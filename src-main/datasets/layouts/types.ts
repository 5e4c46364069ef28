import type { Opening } from '../columns.ts'
import type { Fields, Unquoted } from '../containers/types.ts'
import type { Columns, Role } from '../decision.ts'
import type { DataFile } from '../files.ts'
import type { Tally } from '../tally.ts'
import type { Dataset } from '../types.ts'

export interface Row {
  /** Its position among the reading's rows, which is the same in every pass. */
  index: number
  fields: Fields
  /** The key of the field that has each of the layout's roles. */
  columns: Columns
  file: DataFile
  /** Its place, for messages; with the file where there are several. */
  at: string
  unquoted?: Unquoted
}

export interface Reading {
  /** Every row of every file, in order. */
  rows(): AsyncIterable<Row>
  /** The same once more, with nothing added to the tally. */
  rowsAgain(): AsyncIterable<Row>
  size: number
  seed: number
  tally: Tally
}

/** One way of laying out a data set. A new one is a file in this folder and a line in index.ts. */
export interface Layout {
  format: string
  /** The name of its instruction in resources/prompts/tasks. */
  task: string
  responseTokens: number
  /** The roles that columns of any name may have. A published layout has fixed fields, and none. */
  roles?: Role[]
  matches(opening: Opening): boolean
  /** Gives `format` where the whole file tells more than its first rows did. */
  read(reading: Reading): Promise<Pick<Dataset, 'users' | 'totals'> & { format?: string }>
}
