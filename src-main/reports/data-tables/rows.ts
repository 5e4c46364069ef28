import type { Cell, Column, Heading } from './table.ts'

export function headingsOf(columns: Column<never>[]): Heading[] {
  const taken = new Set(columns.flatMap(({ name, prefix }) => (prefix ? [] : name)))
  return columns.map(({ name, type, prefix }) => {
    while (prefix && taken.has(name)) name = `${prefix}.${name}`
    taken.add(name)
    return { name, type }
  })
}

export function rowOf<Item>(columns: Column<Item>[], item: Item): Cell[] {
  return columns.map((column) => {
    const cell = column.of(item) ?? null
    // Half a surrogate pair is no UTF-8, and Arrow refuses a whole file for one.
    return typeof cell === 'string' ? cell.toWellFormed() : cell
  })
}

/** Each batch holds about `size` characters, where a cell with no text counts as eight. */
export function* inBatches(rows: Iterable<Cell[]>, size: number): Generator<Cell[][], void> {
  let batch: Cell[][] = []
  let held = 0
  for (const row of rows) {
    batch.push(row)
    for (const cell of row) held += 8 + (typeof cell === 'string' ? cell.length : 0)
    if (held < size) continue
    yield batch
    batch = []
    held = 0
  }
  if (batch.length > 0) yield batch
}
