import type { Format } from './format.ts'
import type { Cell, Table } from './types.ts'

/** One row's cells by key, each with its column's title and format, so that a column is written in one place. */
export type TitledCells = Record<string, [title: string, cell: Cell, format?: Format]>

/** A table's columns, which are those of the first row, and its rows. */
export function tabulate(
  rows: (Omit<Table['rows'][number], 'cells'> & { cells: TitledCells })[],
): Pick<Table, 'columns' | 'rows'> {
  const valuesOf = (cells: TitledCells) =>
    Object.fromEntries(Object.entries(cells).map(([key, [, cell]]) => [key, cell]))
  return {
    columns: Object.entries(rows.at(0)?.cells ?? {}).map(([key, [title, , format]]) => ({
      key,
      title,
      ...(format && { format }),
    })),
    rows: rows.map((row) => ({ ...row, cells: valuesOf(row.cells) })),
  }
}
