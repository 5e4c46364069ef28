import { readdir } from 'node:fs/promises'
import path from 'node:path'
import { InputError, messageOf } from '../../foundation/errors.ts'
import { fileError } from '../../foundation/text-file.ts'
import { glimpse, statOf, type TextFile } from '../text.ts'

export interface ExportFile extends TextFile {
  bytes: number
}

/** ChatGPT divides a large export among numbered files. */
const conversationsName = /^conversations(-\d+)?\.json$/
const numberedName = /^conversations-\d+\.json$/

/** Calls `read` with the conversations' files of an archive, of an unpacked one, or of one JSON file. */
export async function withExportFiles<Value>(
  location: string,
  read: (files: ExportFile[]) => Promise<Value>,
): Promise<Value> {
  const stats = await statOf(location)
  if (stats.isDirectory()) return read(await filesIn(location, conversationsName))
  if (!stats.isFile()) throw new InputError(`${location} is not an ordinary file. Name a file or a folder.`)
  if (numberedName.test(path.basename(location))) return read(await filesIn(path.dirname(location), numberedName))
  if ((await glimpse(location, 0)).toString('latin1', 0, 2) !== 'PK')
    return read([{ path: location, bytes: stats.size }])

  const { openPromise } = await import('yauzl')
  const damaged = (error: unknown): never => {
    if (error instanceof InputError) throw error
    throw new InputError(`${location} cannot be read as a ZIP archive (${messageOf(error)}). Download it again.`)
  }
  const archive = await openPromise(location, { lazyEntries: true, autoClose: false }).catch(damaged)
  try {
    const entries = await Array.fromAsync(archive.eachEntry()).catch(damaged)
    const files = entries
      .filter(({ fileName }) => conversationsName.test(path.posix.basename(fileName)))
      .map((entry) => ({
        path: `${entry.fileName} in ${location}`,
        bytes: entry.uncompressedSize,
        async *open() {
          try {
            yield* await archive.openReadStreamPromise(entry)
          } catch (error) {
            damaged(error)
          }
        },
      }))
    return await read(files)
  } finally {
    archive.close()
  }
}

async function filesIn(folder: string, pattern: RegExp): Promise<ExportFile[]> {
  const names = await readdir(folder).catch((error: unknown) => {
    throw fileError(folder, error)
  })
  const paths = names.filter((name) => pattern.test(name)).map((name) => path.join(folder, name))
  return Promise.all(paths.toSorted().map(async (file) => ({ path: file, bytes: (await statOf(file)).size })))
}
