// A figure or table that leaves its report takes along what it is of, and the report's warnings.
import type { Figure, Table } from './types.ts'

/** Gives the subject to those that have none of their own. */
export function withSubject<Item extends Table | Figure>(items: Item[], subject: string): Item[] {
  return items.map((item) => ({ ...item, subject: item.subject ?? subject }))
}

/** Joins parts of a caption, and ends each with a full stop. */
export function sentences(...parts: (string | false | undefined)[]): string {
  return parts.flatMap((part) => (part ? (/[.!?]$/.test(part) ? part : `${part}.`) : [])).join(' ')
}

export function figureWithWarnings(figure: Figure, warnings: string[]): Figure {
  return { ...figure, caption: [figure.caption, ...warnings].join(' Warning: ') }
}

export function tableWithWarnings(table: Table, warnings: string[]): Table {
  return { ...table, notes: [...table.notes, ...warnings.map((warning) => `Warning: ${warning}`)] }
}
