import { mode } from 'd3'
import { InputError } from '../../foundation/errors.ts'
import { Undecided } from '../decision.ts'
import type { TextFile } from '../text.ts'
import { cellsOfLine, csvRecords, lineBreak, quotedPlaces, type CsvRecord } from './csv-records.ts'
import { checkNames, findHeader, linesAboveHeader, repeatedHeader } from './header.ts'
import { Missing, type Container, type Entry, type Fields, type Unquoted, type WantedColumns } from './types.ts'

interface Dialect {
  delimiter: string
  names: string[]
  /** The header's line. */
  line: number
  /** How many cells most rows have, which a delimiter at each line's end makes more than the names. */
  width: number
  /** Whether a space follows each delimiter, so that it is no sign of text. */
  spaced: boolean
  /** Whether each row starts with a cell that the header does not name. */
  rowNames: boolean
}

const delimiters: Record<string, string> = {
  ',': 'commas',
  ';': 'semicolons',
  '\t': 'tabs',
  '|': 'bars',
  ' ': 'spaces',
}

/** What R, pandas, Excel and databases write for a missing value, without quotes. */
const missingMarks = new Set(['NA', '<NA>', 'NaN', '#N/A', 'NULL', '\\N'])

const rowsTried = 20

/** The header is the first line that names a table's columns under some delimiter. Titles above it are passed over. */
export async function openCsv(file: TextFile, head: string, wanted: WantedColumns): Promise<Container> {
  const lines = head.split(lineBreak, linesAboveHeader + 1).flatMap((text, index) =>
    delimitersIn(text).map((delimiter) => ({
      text,
      delimiter,
      line: index + 1,
      names: cellsOfLine(text, delimiter),
    })),
  )
  const header = findHeader(lines, wanted)
  if (!header?.whole) {
    const names = header?.names.filter(Boolean) ?? []
    const start = JSON.stringify((header?.text ?? head.trimStart().split(lineBreak, 1)[0]).slice(0, 80))
    const problem = `${file.path} is not JSON, Parquet or a workbook, and has no CSV header with the columns ${wanted.inWords}.`
    throw header
      ? new Undecided(`${problem} Its header seems to be ${start}. ${wanted.advice(names)}`, { names })
      : new InputError(`${problem} It starts with ${start}. Is it the right file?`)
  }
  const { delimiter, line, text } = header
  const first: CsvRecord[] = []
  for await (const record of csvRecords(file, delimiter)) {
    if (record.line > line && !isBlank(record) && first.push(record) === rowsTried) break
  }
  const rowNames = hasRowNames(first, header.names.length, delimiter)
  const names = checkNames(rowNames ? ['', ...header.names] : header.names, file.path)
  const width = first.length > 0 ? mode(first, ({ cells }) => cells.length) : names.length
  const dialect = { delimiter, names, line, width, rowNames, spaced: text.includes(`${delimiter} `) }
  const traits = [
    `CSV with ${delimiters[delimiter]}`,
    rowNames && "R's row names",
    line > 1 && `header on line ${line}`,
  ]
  return { description: traits.filter(Boolean).join(', '), isText: true, entries: () => csvEntries(file, dialect) }
}

/** Spaces count only between quoted names, as R's write.table puts them. */
function delimitersIn(line: string): string[] {
  return Object.keys(delimiters).filter((each) =>
    each === ' ' ? /^"[^"]*"( "[^"]*")+$/.test(line) : line.includes(each),
  )
}

function isBlank({ cells, lines }: CsvRecord): boolean {
  return cells.every((cell) => cell === '') || lines[0].trim() === '```'
}

/** R's write.table starts each row with its number, and gives that column no name. Text seldom holds a bare tab. */
function hasRowNames(records: CsvRecord[], names: number, delimiter: string): boolean {
  const numbered = delimiter === '\t' ? /^"?\d+"?\t/ : /^"\d+"/
  return (
    records.every(({ cells, lines }) => cells.length === names + 1 && numbered.test(lines[0])) &&
    records.some(({ cells }) => cells[names] !== '') &&
    new Set(records.map(({ cells }) => cells[0])).size === records.length
  )
}

async function* csvEntries(file: TextFile, dialect: Dialect): AsyncGenerator<Entry> {
  const { delimiter } = dialect
  let { names } = dialect
  let reordered = false
  for await (const record of csvRecords(file, delimiter)) {
    const { cells, line, escaped } = record
    if (line <= dialect.line || isBlank(record)) continue
    const header = repeatedHeader(names, cells)
    if (header) {
      reordered ||= header.some((name, place) => name !== names[place])
      names = header
      continue
    }
    const at = `line ${line}`
    const overfull = cells.slice(names.length).some((cell) => cell !== '')
    if (overfull || spillsIntoEmptyCell(record, dialect)) {
      const damage = `more cells than the header has; put quotes around text that holds ${JSON.stringify(delimiter)}`
      yield { at, damage, revised: !overfull }
    } else {
      const value = fieldsOf(names, withMissing(record, delimiter))
      yield {
        at,
        value,
        unquoted: unquotedRows(record, names, delimiter, file.path),
        revised: escaped || reordered || dialect.rowNames,
      }
    }
  }
}

function fieldsOf(names: string[], cells: unknown[]): Fields {
  return Object.fromEntries(names.map((name, place) => [name, cells[place] ?? '']))
}

/** Whether a comma in unquoted text has pushed the rest of it into the next column, with only an empty cell left over. */
function spillsIntoEmptyCell({ cells, lines }: CsvRecord, { names, width, spaced, delimiter }: Dialect): boolean {
  if (spaced || cells.length <= Math.max(width, names.length)) return false
  return lines
    .join('\n')
    .replace(/"[^"]*"/g, '')
    .trimEnd()
    .includes(`${delimiter} `)
}

function withMissing(record: CsvRecord, delimiter: string): (string | Missing)[] {
  const { cells, lines } = record
  const marks = cells.filter((cell) => missingMarks.has(cell))
  if (marks.length === 0) return cells
  const mayBeQuoted = marks.some((mark) => lines.some((line) => line.includes(`"${mark}`) || line.includes(`${mark}"`)))
  const quoted = mayBeQuoted ? quotedPlaces(record, delimiter) : new Set()
  return cells.map((cell, place) => (missingMarks.has(cell) && !quoted.has(place) ? new Missing(cell) : cell))
}

/**
 * A writer that never quotes leaves quotes as text, and two of them then enclose the rows between. Where each line has
 * the cells of a whole row, tabs are proof enough. Commas also occur in text, so the layout must look at the users.
 */
function unquotedRows(
  { lines, line }: CsvRecord,
  names: string[],
  delimiter: string,
  path: string,
): Unquoted | undefined {
  if (lines.length === 1) return undefined
  const rows = lines.filter((text) => text.trim() !== '').map((text) => text.split(delimiter))
  if (rows.some((cells) => cells.length !== names.length)) return undefined
  const refusal = `${path}: quotes join lines ${line} to ${line + lines.length - 1} into one row, though each looks like a row of its own. If they are, put the cells that hold a quote in quotes, and write that quote as "". If not, save the table as JSON Lines or a workbook.`
  const filled = (cells: string[]): boolean => cells.filter((cell) => /[\p{L}\p{N}]/u.test(cell)).length >= 3
  if (delimiter === '\t' && rows.every(filled)) throw new InputError(refusal)
  if (rows.flat().some((cell) => cell.startsWith(' '))) return undefined
  return { rows: rows.map((cells) => fieldsOf(names, cells)), refusal }
}
