import { readFileSync, statSync } from 'node:fs'
import { InputError, messageOf } from './errors.ts'
import { megabytes } from './limits.ts'

export const undecodable = 'ERR_ENCODING_INVALID_ENCODED_DATA'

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

export function readText(path: string, maxBytes: number): string {
  try {
    const stats = statSync(path)
    if (!stats.isFile()) throw new InputError(`${path} is not a file. Name a file.`)
    if (stats.size > maxBytes) {
      throw new InputError(
        `${path} holds ${megabytes(stats.size)}, and the limit for this kind of file is ${megabytes(maxBytes)}. Is it the right file?`,
      )
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path))
  } catch (error) {
    throw fileError(path, error)
  }
}

/** `complaint` says what is wrong and what to do, given the parser's words. */
export function readJson(path: string, maxBytes: number, complaint: (cause: string) => string): unknown {
  const text = readText(path, maxBytes)
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new InputError(`${path} ${complaint(messageOf(error))}`)
  }
}
