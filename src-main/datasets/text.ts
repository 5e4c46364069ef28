import { createReadStream, type Stats } from 'node:fs'
import { open, readFile, stat } from 'node:fs/promises'
import { InputError } from '../foundation/errors.ts'
import { Undecided } from './decision.ts'
import { megabytes } from './limits.ts'

const undecodable = 'ERR_ENCODING_INVALID_ENCODED_DATA'

const causes: Record<string, string> = {
  ENOENT: 'does not exist. Check the path.',
  ENOTDIR: 'does not exist. Check the path.',
  ENAMETOOLONG: 'is too long for a path. Check it.',
  ELOOP: 'is a link that leads back to itself. Check the path.',
  EACCES: 'may not be read. Check its permissions.',
  EPERM: 'may not be read. Check its permissions.',
  [undecodable]: 'is not UTF-8 text. Save it again as UTF-8, or unpack it if it is an archive.',
}

/** The error in the user's terms, where it is the user's to mend. */
export function fileError(path: string, error: unknown): unknown {
  const cause = causes[(error as NodeJS.ErrnoException).code ?? '']
  return cause ? new InputError(`${path} ${cause}`) : error
}

export async function statOf(path: string): Promise<Stats> {
  try {
    return await stat(path)
  } catch (error) {
    throw fileError(path, error)
  }
}

export async function readText(path: string, maxBytes: number): Promise<string> {
  const stats = await statOf(path)
  if (!stats.isFile()) throw new InputError(`${path} is not a file. Name a file.`)
  if (stats.size > maxBytes) {
    throw new InputError(
      `${path} holds ${megabytes(stats.size)}, and the limit for this kind of file is ${megabytes(maxBytes)}. Is it the right file?`,
    )
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path))
  } catch (error) {
    throw fileError(path, error)
  }
}

export interface TextFile {
  path: string
  encoding?: string
}

export async function* textChunks({ path, encoding = 'UTF-8' }: TextFile): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true })
  try {
    for await (const bytes of createReadStream(path)) yield decoder.decode(bytes, { stream: true })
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
