import { InputError } from '../../foundation/errors.ts'
import { glimpse, textChunks, type TextFile } from '../text.ts'
import { openCsv } from './csv.ts'
import { openFrame } from './frames.ts'
import { jsonLinesEntries } from './json-lines.ts'
import { jsonEntries } from './json.ts'
import { parquetEntries } from './parquet.ts'
import { isRemark, type Container, type Search } from './types.ts'
import { openWorkbook } from './workbook.ts'

/** Files that are no text and are not read, by their first bytes. */
const unread = [
  ['\xd0\xcf\x11\xe0', 'an Excel 97 workbook, or one with a password. Save it as .xlsx, without a password.'],
  ['\x1f\x8b', 'packed with gzip. Unpack it. If it is an R data file, export the table with write.csv.'],
  ['ARROW1', 'an Arrow or Feather file. Export the table as Parquet.'],
  ['\xff\xff\xff\xff', 'an Arrow stream, as Hugging Face caches data sets. Export the table with to_parquet.'],
  ['\x80\x04\x95', 'a Python pickle. Export the table with to_parquet or to_csv.'],
  ['\x80\x05\x95', 'a Python pickle. Export the table with to_parquet or to_csv.'],
]

/** A file's first bytes tell its container; its name plays no part. */
export async function openContainer(path: string, search: Search): Promise<Container> {
  const signature = (await glimpse(path, 0)).toString('latin1', 0, 8)
  const kind = unread.find(([start]) => signature.startsWith(start))
  if (kind) throw new InputError(`${path} is ${kind[1]}`)
  if (signature.startsWith('PAR1'))
    return { description: 'Parquet', isText: false, entries: () => parquetEntries(path) }
  if (signature.startsWith('PK\x03\x04')) return openWorkbook(path, search)
  return openText({ path, encoding: search.encoding }, search)
}

async function openText(file: TextFile, search: Search): Promise<Container> {
  let head = ''
  for await (head of textChunks(file)) break
  if (head.trim() === '') throw new InputError(`${file.path} is empty.`)
  const body = head
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter((line) => line && !isRemark(line))
    .join('\n')
  if (/^\[\s*([[{\]]|$)/.test(body))
    return { description: 'JSON array', isText: true, entries: () => jsonEntries(file, 'array') }
  if (!body.startsWith('{')) return openCsv(file, head, search.wanted)
  const objects: Container = /^\{.*\n"/.test(body)
    ? { description: 'JSON objects', isText: true, entries: () => jsonEntries(file, 'values') }
    : { description: 'JSON Lines', isText: true, entries: () => jsonLinesEntries(file) }
  return (await openFrame(file, objects, search)) ?? objects
}
