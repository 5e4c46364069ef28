import { Readable } from 'node:stream'
import { CsvError, parse, type Options } from 'csv-parse'
import { parse as parseText } from 'csv-parse/sync'
import { InputError } from '../../foundation/errors.ts'
import { limits, rowTooLong } from '../../foundation/limits.ts'
import { textChunks, type TextFile } from '../text.ts'

export interface CsvRecord {
  /** Trimmed. */
  cells: string[]
  /** The lines that it takes, as written. */
  lines: string[]
  /** The number of the first. */
  line: number
  /** Whether it writes a quote within text as \", as R's write.table does. */
  escaped: boolean
}

export const lineBreak = /\r\n?|\n/

function dialectOf(delimiter: string): Options {
  return { delimiter, record_delimiter: ['\r\n', '\n', '\r'], ltrim: true, relax_column_count: true }
}

export async function* csvRecords(file: TextFile, delimiter: string): AsyncGenerator<CsvRecord> {
  const { path } = file
  const parser = parse({
    ...dialectOf(delimiter),
    relax_quotes: true,
    raw: true,
    max_record_size: limits.rowCharacters,
  })
  const records = Readable.from(textChunks(file)).compose(parser) as AsyncIterable<{ record: string[]; raw: string }>
  let next = 1
  try {
    for await (const { record, raw } of records) {
      const line = next
      const lines = linesOf(raw)
      next += lines.length
      const hasEscapes = raw.includes('\\"')
      const stray = (lines.length > 1 || hasEscapes) && !strictCells(raw, delimiter)
      const unescaped =
        stray && hasEscapes ? strictCells(lines.join('\n').replaceAll('\\"', '""'), delimiter) : undefined
      // Stray quotes are tolerated within one line. Over several, they may have swallowed the rows that follow.
      if (stray && !unescaped && lines.length > 1) throw openQuote(path, line)
      yield { cells: (unescaped ?? record).map((cell) => cell.trim()), lines, line, escaped: unescaped !== undefined }
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    if (error.code === 'CSV_MAX_RECORD_SIZE') throw rowTooLong(`${path}, a row near line ${error.lines},`)
    if (error.code === 'CSV_QUOTE_NOT_CLOSED') throw openQuote(path, next)
    throw new InputError(`${path} is not valid CSV: ${error.message}. Mend that line.`)
  }
}

function linesOf(raw: string): string[] {
  return raw.replace(/^\n|\r?\n$|\r$/g, '').split(lineBreak)
}

/** Undefined unless every quote opens a cell, closes one or is doubled. */
function strictCells(raw: string, delimiter: string): string[] | undefined {
  let strict = true
  const options = { ...dialectOf(delimiter), trim: true, skip_records_with_error: true }
  const records = parseText(raw, { ...options, on_skip: () => void (strict = false) })
  return strict ? records[0] : undefined
}

/** One line's cells, leniently. */
export function cellsOfLine(text: string, delimiter: string): string[] {
  const [cells = []] = parseText(text, { delimiter, ltrim: true, relax_quotes: true, skip_records_with_error: true })
  return cells.map((cell) => cell.trim())
}

/** The places of the cells that stand in quotes. */
export function quotedPlaces({ lines, escaped }: CsvRecord, delimiter: string): Set<number> {
  const places = new Set<number>()
  const text = lines.join('\n')
  parseText(escaped ? text.replaceAll('\\"', '""') : text, {
    ...dialectOf(delimiter),
    relax_quotes: true,
    cast: (cell, { quoting, index }) => (quoting ? places.add(index) && cell : cell),
  })
  return places
}

function openQuote(path: string, line: number): InputError {
  return new InputError(
    `${path}: a quote that opens a cell on line ${line} is not closed. Close it, and write a quote within text as "".`,
  )
}
