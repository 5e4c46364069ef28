import { createReadStream, type Stats } from 'node:fs'
import { open, stat } from 'node:fs/promises'
import { fileError, undecodable } from '../foundation/text-file.ts'
import { Undecided } from './decision.ts'

export async function statOf(path: string): Promise<Stats> {
  try {
    return await stat(path)
  } catch (error) {
    throw fileError(path, error)
  }
}

export interface TextFile {
  path: string
  encoding?: string
  /** For a file inside an archive, whose `path` only names it. */
  open?(): AsyncIterable<Uint8Array>
}

export function bytesOf({ path, open }: TextFile): AsyncIterable<Uint8Array> {
  return open?.() ?? createReadStream(path)
}

export async function* textChunks(file: TextFile): AsyncGenerator<string> {
  const { path, encoding = 'UTF-8' } = file
  const decoder = new TextDecoder(encoding, { fatal: true })
  try {
    for await (const bytes of bytesOf(file)) yield decoder.decode(bytes, { stream: true })
    yield decoder.decode()
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== undecodable) throw fileError(path, error)
    throw new Undecided(
      `${path} is not ${encoding} text. Name its encoding in data.encoding, such as windows-1252 (Excel's "CSV") or utf-16le (its "Unicode Text"), or save it again as "CSV UTF-8".`,
    )
  }
}

/** 64 KB from `offset` (negative: from the end): for telling kinds of file apart, never for data. */
export async function glimpse(path: string, offset: number): Promise<Buffer> {
  const file = await open(path).catch((error: unknown) => {
    throw fileError(path, error)
  })
  try {
    const position = offset < 0 ? Math.max(0, (await file.stat()).size + offset) : offset
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(65_536), position })
    return buffer.subarray(0, bytesRead)
  } finally {
    await file.close()
  }
}
