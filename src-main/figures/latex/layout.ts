// Fits a table to a paper's text width, so that it seldom has to be scaled down. Widths are estimates, in points.
import { max, sum } from 'd3'
import { isNumeric, shownCell } from '../format.ts'
import { textWidth } from '../layout.ts'
import type { Column, Row, Table } from '../types.ts'
import { longestWord } from './escape.ts'

export interface PlacedColumn extends Column {
  isNumber: boolean
  /** The title's lines. */
  heading: string[]
  width: number
  /** That of its widest word, below which it cannot be narrowed. */
  leastWidth: number
  /** Whether its text is broken into lines. */
  wraps: boolean
}

/** What goes in one float. */
export interface Part {
  columns: PlacedColumn[]
  /** Whether intervals stand under their means. */
  isStacked: boolean
  /** A row's `section` is a heading that stands above it. */
  rows: { row: Row; section?: string }[]
  width: number
}

export const points = { column: 234, text: 486, betweenColumns: 8 }
/** For a table with its caption and notes, on a page that is 9 inches tall. */
const linesPerPage = 50
const leastLines = 12
const headingLines = 1.5
const leastWrapped = 80
/** Scaling down by this much leaves the type legible. */
const leastScale = 0.85

export function layOut(table: Table): Part[] {
  const sectionKey = sectionColumn(table)
  const shown = table.columns.filter(({ key }) => key !== sectionKey)
  const place = (isStacked: boolean): PlacedColumn[] => shown.map((column) => placed(table, column, isStacked))
  const inLine = withWrapping(place(false), 2 * leastWrapped, points.text)
  const isStacked = totalOf(inLine) > points.text
  const columns = isStacked ? withWrapping(place(true), leastWrapped, points.text / leastScale) : inLine

  const prose = [table.caption ?? table.title, table.subject ?? '', ...table.notes].join(' ')
  const room = Math.max(leastLines, linesPerPage - widthOf(prose) / points.text)
  const sections: { name?: string; rows: Row[] }[] = []
  for (const row of table.rows) {
    const name = sectionKey && String(row.cells[sectionKey])
    if (sections.length === 0 || sections.at(-1)!.name !== name) sections.push({ name, rows: [] })
    sections.at(-1)!.rows.push(row)
  }

  return sideBySide(columns).flatMap((columns) => {
    const empty = (): Part => ({ columns, isStacked, rows: [], width: totalOf(columns) })
    const parts = [empty()]
    let used = 0
    const makeRoom = (lines: number): void => {
      if (used === 0 || used + lines <= room) return
      parts.push(empty())
      used = 0
    }
    for (const { name, rows } of sections) {
      const lines = rows.map((row) => linesOf(row, columns, isStacked))
      // A section that does not fit starts a float of its own.
      makeRoom(sum(lines) + headingLines)
      for (const [index, row] of rows.entries()) {
        makeRoom(lines[index])
        const section = index === 0 || used === 0 ? name : undefined
        parts.at(-1)!.rows.push({ row, section })
        used += lines[index] + (section === undefined ? 0 : headingLines)
      }
    }
    return parts
  })
}

/** At 9 points. A character that pdfLaTeX lacks takes the room of its code point. */
function widthOf(text: string): number {
  return textWidth(text.replace(/[^\p{sc=Latin}\p{P}\p{Z}\p{N}\p{Sm}]/gu, '[U+0000]'), 7.5)
}

/** A first column of long names that repeat, such as a sweep's conditions, is better shown as headings. */
function sectionColumn(table: Table): string | undefined {
  const [first, second] = table.columns
  if (!second || isNumeric(table, first.key) || isNumeric(table, second.key)) return undefined
  const names = table.rows.map(({ cells }) => String(cells[first.key] ?? ''))
  const changes = names.filter((name, index) => name !== names[index - 1]).length
  const fits = names.every((name) => name !== '') && 2 * changes <= names.length
  return fits && max(names, widthOf)! > leastWrapped ? first.key : undefined
}

function placed(table: Table, column: Column, isStacked: boolean): PlacedColumn {
  const widths = table.rows.map((row) => {
    const { value, interval = '' } = shownCell(row, column)
    const [mean, rest] = [widthOf(value), 0.85 * widthOf(interval)]
    return isStacked ? Math.max(mean, rest) : mean + rest + (interval ? 5 : 0)
  })
  const words = column.title.split(/ (?!†)/)
  const width = Math.max(max(widths) ?? 0, ...words.map(widthOf), widthOf(column.title) / 2.5)
  const unbroken = table.rows.flatMap((row) => shownCell(row, column).value.split(/[ \p{Lo}]/u))
  const leastWidth = 1.1 * max([...words, ...unbroken], (word) => widthOf(word.slice(0, longestWord)))!
  const heading: string[] = []
  for (const word of words) {
    if (heading.length > 0 && widthOf(`${heading.at(-1)} ${word}`) <= width) heading.push(`${heading.pop()} ${word}`)
    else heading.push(word)
  }
  return { ...column, isNumber: isNumeric(table, column.key), heading, width, leastWidth, wraps: false }
}

/** Narrows the widest columns of text until the table fits its room, but not below `least`. */
function withWrapping(columns: PlacedColumn[], least: number, room: number): PlacedColumn[] {
  const within = (cap: number): PlacedColumn[] =>
    columns.map((column) => {
      const width = Math.max(cap, column.leastWidth)
      return column.isNumber || column.width <= width ? column : { ...column, width, wraps: true }
    })
  let cap = points.text
  while (cap > least && totalOf(within(cap)) > room) cap -= 4
  return within(cap)
}

/** Too many columns go into several tables, each of which repeats those that name the rows. */
function sideBySide(columns: PlacedColumn[]): PlacedColumn[][] {
  const firstNumber = Math.max(
    1,
    columns.findIndex(({ isNumber }) => isNumber),
  )
  const [names, rest] = [columns.slice(0, firstNumber), columns.slice(firstNumber)]
  const room = Math.max(leastWrapped, points.text / leastScale - totalOf(names))
  const count = Math.ceil(totalOf(rest) / room)
  if (count < 2) return [columns]
  const size = Math.ceil(rest.length / count)
  return [...Map.groupBy(rest, (_, index) => Math.floor(index / size)).values()].map((some) => [...names, ...some])
}

function linesOf(row: Row, columns: PlacedColumn[], isStacked: boolean): number {
  const lines = columns.map((column) => {
    const { value, interval } = shownCell(row, column)
    return column.wraps ? Math.ceil((1.15 * widthOf(value)) / column.width) : isStacked && interval ? 2 : 1
  })
  return Math.max(1, ...lines)
}

function totalOf(columns: PlacedColumn[]): number {
  return sum(columns, ({ width }) => width + points.betweenColumns)
}
