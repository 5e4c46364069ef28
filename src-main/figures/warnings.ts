// A figure or table that leaves its report takes the report's warnings along.
import type { Figure, Table } from './types.ts'

export function figureWithWarnings(figure: Figure, warnings: string[]): Figure {
  return { ...figure, caption: [figure.caption, ...warnings].join(' Warning: ') }
}

export function tableWithWarnings(table: Table, warnings: string[]): Table {
  return { ...table, notes: [...table.notes, ...warnings.map((warning) => `Warning: ${warning}`)] }
}
