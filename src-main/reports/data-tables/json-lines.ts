import type { Cell, Heading, TableFormat } from './table.ts'

export const jsonLines: TableFormat = {
  batchSize: 1 << 16,
  *encode(headings, batches) {
    const keys = headings.map(({ name }) => JSON.stringify(name))
    const lineOf = (row: Cell[]): string =>
      `{${row.map((cell, at) => `${keys[at]}:${jsonOf(cell, headings[at])}`).join(',')}}\n`
    for (const rows of batches) yield rows.map(lineOf).join('')
  },
}

/** A reader that takes a column's type from the first rows would refuse a 0.5 that follows many a 1. */
function jsonOf(cell: Cell, { type }: Heading): string {
  return type === 'number' && Number.isSafeInteger(cell) ? `${cell}.0` : JSON.stringify(cell)
}
