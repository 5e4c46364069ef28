import { Readable } from 'node:stream'
import { CsvError, parse, type Options } from 'csv-parse'
import { parse as parseText } from 'csv-parse/sync'
import { InputError } from '../../foundation/errors.ts'
import { limits, rowTooLong } from '../limits.ts'
import { textChunks } from '../text.ts'
import type { Entry } from './types.ts'

const delimiters = [',', ';', '\t', '|']
const linesAboveHeader = 50
const lineBreak = /\r\n?|\n/

/** The header is the first line that `isHeader` accepts under some delimiter. Titles above it are passed over. */
export async function* csvEntries(
  path: string,
  head: string,
  isHeader: (names: string[]) => boolean,
): AsyncGenerator<Entry> {
  const { names, delimiter, line } = await findHeader(path, head, isHeader)
  const dialect: Options = { delimiter, record_delimiter: ['\r\n', '\n', '\r'], ltrim: true, relax_column_count: true }
  const parser = parse({ ...dialect, relax_quotes: true, raw: true, max_record_size: limits.rowCharacters })
  const records = Readable.from(textChunks(path)).compose(parser) as AsyncIterable<{ record: string[]; raw: string }>
  let next = 1
  try {
    for await (const { record, raw } of records) {
      const number = next
      const lines = raw.replace(/^\n|\r?\n$|\r$/g, '').split(lineBreak).length
      next += lines
      if (lines > 1 && !isStrict(raw, dialect)) throw openQuote(path, ` on line ${number}`)
      const cells = record.map((cell) => cell.trim())
      if (number <= line || cells.every((cell) => cell === '') || raw.trim() === '```') continue
      if (names.every((name, index) => (cells[index] ?? '') === name)) continue
      const at = `line ${number}`
      if (cells.slice(names.length).some((cell) => cell !== '')) {
        yield {
          at,
          damage: `more cells than the header has; put quotes around text that holds ${JSON.stringify(delimiter)}`,
        }
      } else yield { at, value: Object.fromEntries(names.map((name, index) => [name, cells[index] ?? ''])) }
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    if (error.code === 'CSV_MAX_RECORD_SIZE') throw rowTooLong(`${path}, a row near line ${error.lines},`)
    if (error.code === 'CSV_QUOTE_NOT_CLOSED') throw openQuote(path, '')
    throw new InputError(`${path} is not valid CSV: ${error.message}. Mend that line.`)
  }
}

/** Stray quotes are tolerated within one line. Over several, they may have swallowed the rows that follow. */
function isStrict(raw: string, dialect: Options): boolean {
  let strict = true
  parseText(raw, { ...dialect, trim: true, skip_records_with_error: true, on_skip: () => void (strict = false) })
  return strict
}

function openQuote(path: string, where: string): InputError {
  return new InputError(
    `${path}: a quote that opens a cell${where} is not closed. Close it, and write a quote within text as "".`,
  )
}

async function findHeader(
  path: string,
  head: string,
  isHeader: (names: string[]) => boolean,
): Promise<{ names: string[]; delimiter: string; line: number }> {
  for await (const chunk of textChunks(path)) {
    for (const [index, text] of chunk.split(lineBreak, linesAboveHeader + 1).entries()) {
      for (const delimiter of delimiters.filter((each) => text.includes(each))) {
        const [cells = []] = parseText(text, {
          delimiter,
          ltrim: true,
          relax_quotes: true,
          skip_records_with_error: true,
        })
        const names = cells.map((cell) => cell.trim())
        if (!isHeader(names)) continue
        const twice = names.find((name, place) => name !== '' && names.indexOf(name) < place)
        if (twice) throw new InputError(`${path} has two columns named "${twice}". Rename one.`)
        return { names, delimiter, line: index + 1 }
      }
    }
    break
  }
  throw new InputError(
    `${path} is not JSON or Parquet, and has no CSV header with the columns user, input and output. It starts with ${JSON.stringify(head.split(lineBreak, 1)[0].slice(0, 80))}. Add or rename the columns, and save it as UTF-8.`,
  )
}
