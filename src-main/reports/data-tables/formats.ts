import path from 'node:path'
import { csv } from './csv.ts'
import { jsonLines } from './json-lines.ts'
import { parquet } from './parquet.ts'
import type { TableFormat } from './table.ts'

const formats = new Map([
  ['.csv', csv],
  ['.jsonl', jsonLines],
  ['.parquet', parquet],
])

/** The one that a file's extension names. */
export function tableFormatOf(file: string): TableFormat | undefined {
  return formats.get(path.extname(file).toLowerCase())
}
