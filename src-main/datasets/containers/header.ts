import { least } from 'd3'
import { InputError } from '../../foundation/errors.ts'
import { plain } from '../columns.ts'
import type { WantedColumns } from './types.ts'

/** Titles and remarks may stand above a header. */
export const linesAboveHeader = 50

/**
 * The first of these lines that names a whole table's columns. Failing that, the likeliest, with `whole` false: its
 * names are offered for `data.columns`, and never read as a header.
 */
export function findHeader<Line extends { names: string[] }>(
  lines: Line[],
  wanted: WantedColumns,
): (Line & { whole: boolean }) | undefined {
  const lacking = ({ names }: Line): number => wanted.lacking(names).length
  const best = least(
    lines.filter(({ names }) => names.filter(Boolean).length > 1),
    lacking,
  )
  return best && { ...best, whole: lacking(best) === 0 }
}

export function checkNames(names: string[], source: string): string[] {
  const seen = new Set<string>()
  for (const name of names.filter(Boolean)) {
    if (seen.has(name)) throw new InputError(`${source} has two columns named "${name}". Rename one.`)
    seen.add(name)
  }
  return names
}

/** Where tables were pasted one below the other: the names in the order that this row gives, if it is the header again. */
export function repeatedHeader(names: string[], cells: unknown[]): string[] | undefined {
  const reordered: string[] = []
  for (const [place, usual] of names.entries()) {
    const cell = cells[place] ?? ''
    // No name is long, and most rows are told from a header by their first cell.
    if (typeof cell !== 'string' || cell.length > 200) return undefined
    const name = cell === usual ? usual : names.find((each) => plain(each) === plain(cell))
    if (name === undefined || (name !== '' && reordered.includes(name))) return undefined
    reordered.push(name)
  }
  return names.every((name) => name === '' || reordered.includes(name)) ? reordered : undefined
}
