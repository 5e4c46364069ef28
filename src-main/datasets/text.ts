import { createReadStream, type Stats } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { InputError } from '../foundation/errors.ts'
import { megabytes } from './limits.ts'

const causes: Record<string, string> = {
  ENOENT: 'does not exist. Check the path.',
  ENOTDIR: 'does not exist. Check the path.',
  ENAMETOOLONG: 'is too long for a path. Check it.',
  ELOOP: 'is a link that leads back to itself. Check the path.',
  EACCES: 'may not be read. Check its permissions.',
  EPERM: 'may not be read. Check its permissions.',
  ERR_ENCODING_INVALID_ENCODED_DATA:
    'is not UTF-8 text. Save it again as UTF-8 (in a spreadsheet, "CSV UTF-8"), or unpack it if it is an archive.',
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

export async function* textChunks(path: string): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true })
  try {
    for await (const bytes of createReadStream(path)) yield decoder.decode(bytes, { stream: true })
    yield decoder.decode()
  } catch (error) {
    throw fileError(path, error)
  }
}
