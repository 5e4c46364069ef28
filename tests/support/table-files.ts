// Reads exported tables back, with other code than wrote them.
import { readFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet'

export const tableFormats = ['csv', 'jsonl', 'parquet']

export async function readTableFile(file: string): Promise<ReturnType<typeof JSON.parse>[]> {
  if (file.endsWith('.parquet')) {
    const rows = await parquetReadObjects({ file: await asyncBufferFromFile(file) })
    const plain = ([key, cell]) => [key, typeof cell === 'bigint' ? Number(cell) : cell]
    return rows.map((row) => Object.fromEntries(Object.entries(row).map(plain)))
  }
  const text = readFileSync(file, 'utf8')
  if (file.endsWith('.jsonl'))
    return text
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
  // Only text is quoted, and the manual says to remove one leading apostrophe.
  const cast = (cell: string, { quoting }) => (quoting ? cell.replace(/^'/, '') : JSON.parse(cell || 'null'))
  return parse(text, { bom: true, columns: true, cast })
}
