import { open } from 'node:fs/promises'
import { InputError } from '../../foundation/errors.ts'
import { fileError } from '../text.ts'
import { csvEntries } from './csv.ts'
import { jsonLinesEntries } from './json-lines.ts'
import { jsonEntries } from './json.ts'
import { parquetEntries } from './parquet.ts'
import { isRemark, type Entry } from './types.ts'

/** A file's rows, one at a time. Its first bytes tell the container; its name plays no part. */
export async function* entriesOf(path: string, isHeader: (names: string[]) => boolean): AsyncGenerator<Entry> {
  const head = (await glimpse(path, 0)).trimStart()
  if (head === '') throw new InputError(`${path} is empty.`)
  const body = head
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter((line) => line && !isRemark(line))
    .join('\n')
  if (head.startsWith('PAR1')) yield* parquetEntries(path)
  else if (/^\[\s*([[{\]]|$)/.test(body)) yield* jsonEntries(path, 'array')
  else if (/^\{.*\n"/.test(body)) yield* jsonEntries(path, 'values')
  else if (body.startsWith('{')) yield* jsonLinesEntries(path)
  else yield* csvEntries(path, head, isHeader)
}

/** 64 KB from `offset` (negative: from the end), leniently decoded: for telling kinds of file apart, never for data. */
export async function glimpse(path: string, offset: number): Promise<string> {
  const file = await open(path).catch((error: unknown) => {
    throw fileError(path, error)
  })
  try {
    const position = offset < 0 ? Math.max(0, (await file.stat()).size + offset) : offset
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(65_536), position })
    return buffer.toString('utf8', 0, bytesRead)
  } finally {
    await file.close()
  }
}
