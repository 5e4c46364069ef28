import type { Fields } from '../containers/types.ts'
import type { DataFile } from '../files.ts'
import type { Tally } from '../tally.ts'
import type { Dataset } from '../types.ts'

export interface Row {
  fields: Fields
  file: DataFile
  /** Its place, for messages; with the file where there are several. */
  at: string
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
  matches(fields: Fields): boolean
  read(reading: Reading): Promise<Pick<Dataset, 'users' | 'totals'>>
}
