import { stringify } from 'csv-stringify/sync'
import { parquetWriteBuffer } from 'hyparquet-writer'
import { workbook } from './files.ts'

export interface Table {
  names: string[]
  /** Null is a missing value. */
  rows: (string | null)[][]
  /** The rows' labels, as a sorted pandas frame has them. */
  labels: number[]
}

/** The choices that programs make differently. */
export interface Style {
  quoteAll: boolean
  lineEnd: string
  byteOrderMark: boolean
  missingCell: '' | 'NA'
  missingField: 'null' | 'NaN' | 'left out'
}

type Writer = (table: Table, style: Style) => string | Uint8Array | Promise<Uint8Array>

const start = ({ byteOrderMark }: Style) => (byteOrderMark ? '\uFEFF' : '')

function delimited(delimiter: string): Writer {
  return ({ names, rows }, style) => {
    const cell = (text: string | null) =>
      text === null
        ? style.missingCell
        : stringify([[text]], { delimiter, eof: false, quoted: style.quoteAll, quoted_match: /^NA$|\n/ })
    return start(style) + [names, ...rows].map((cells) => cells.map(cell).join(delimiter) + style.lineEnd).join('')
  }
}

// JSON is put together as text, which alone can hold NaN and numbered keys out of order.
const list = (items: string[]) => `[${items.join(', ')}]`
const object = (keys: (string | number)[], values: (string | undefined)[]) =>
  `{${keys.flatMap((key, n) => (values[n] === undefined ? [] : `${JSON.stringify(String(key))}: ${values[n]}`)).join(', ')}}`
const value = (text: string | null, style: Style) =>
  text === null && style.missingField === 'NaN' ? 'NaN' : JSON.stringify(text)

function records({ names, rows }: Table, style: Style) {
  const field = (text: string | null) =>
    text === null && style.missingField === 'left out' ? undefined : value(text, style)
  return rows.map((cells) => object(names, cells.map(field)))
}

const columns = ({ names, rows }: Table, style: Style) =>
  names.map((_, n) => rows.map((cells) => value(cells[n], style)))

/** One table in each container that Persona Lab reads. */
export const tableWriters: Record<string, Writer> = {
  commas: delimited(','),
  semicolons: delimited(';'),
  tabs: delimited('\t'),
  bars: delimited('|'),
  'JSON array': (table, style) => start(style) + list(records(table, style)),
  'JSON Lines': (table, style) => start(style) + records(table, style).join(style.lineEnd),
  'pandas columns': (table, style) =>
    object(
      table.names,
      columns(table, style).map((cells) => object(table.labels, cells)),
    ),
  'pandas index': (table, style) => object(table.labels, records(table, style)),
  'pandas split': ({ names, rows, labels }, style) =>
    object(
      ['columns', 'index', 'data'],
      [
        JSON.stringify(names),
        JSON.stringify(labels),
        list(rows.map((cells) => list(cells.map((text) => value(text, style))))),
      ],
    ),
  'pandas table': (table, style) =>
    object(
      ['schema', 'data'],
      [JSON.stringify({ fields: table.names.map((name) => ({ name })) }), list(records(table, style))],
    ),
  'lists of cells': (table, style) => object(table.names, columns(table, style).map(list)),
  Parquet: ({ names, rows }) =>
    new Uint8Array(
      parquetWriteBuffer({
        columnData: names.map((name, n) => ({ name, type: 'STRING', data: rows.map((cells) => cells[n]) })),
        rowGroupSize: 5,
      }),
    ),
  workbook: ({ names, rows }) => workbook({ Sheet1: [names, ...rows] }),
}
