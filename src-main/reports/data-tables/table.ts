// A data table holds a run's records with their full texts, where a report's table holds estimates.
import type { Database } from '../../store/database.ts'
import type { Run } from '../../store/runs.ts'

interface Values {
  text: string
  integer: number
  number: number
  boolean: boolean
}

export type Cell = Values[keyof Values] | null

export interface Heading {
  name: string
  type: keyof Values
}

export interface Column<Item> extends Heading {
  of(item: Item): Cell | undefined
  /** For a name that the user chose. If another column has that name, this one is called `PREFIX.NAME`. */
  prefix?: string
}

export interface Contents<Item> {
  columns: Column<Item>[]
  /** Each is read only when its turn comes, so that memory holds one part at a time. Progress counts them. */
  parts: (() => Iterable<Item>)[]
  warnings?: string[]
}

export interface DataTable {
  name: string
  /** One sentence that says what a row is. */
  description: string
  /** `db` is a snapshot, and takes no writes. The run may be unfinished. */
  read(db: Database, run: Run): Contents<unknown>
}

/** A file format. It is given the rows in batches, each of about `batchSize` characters. */
export interface TableFormat {
  batchSize: number
  encode(
    headings: Heading[],
    batches: Iterable<Cell[][]>,
    warn: (warning: string) => void,
  ): Iterable<string | Uint8Array>
}

type ColumnMaker<Type extends keyof Values> = <Item>(
  name: string,
  of: (item: Item) => Values[Type] | null | undefined,
  prefix?: string,
) => Column<Item>

export const text: ColumnMaker<'text'> = (name, of, prefix) => ({ name, type: 'text', of, prefix })
export const integer: ColumnMaker<'integer'> = (name, of, prefix) => ({ name, type: 'integer', of, prefix })
export const number: ColumnMaker<'number'> = (name, of, prefix) => ({ name, type: 'number', of, prefix })
export const boolean: ColumnMaker<'boolean'> = (name, of, prefix) => ({ name, type: 'boolean', of, prefix })
