import { lstatSync } from 'node:fs'
import { mkdir, rename, rm } from 'node:fs/promises'
import path from 'node:path'
import { InputError, messageOf } from './errors.ts'

/** Lets `write` fill a file beside the target and then renames it, so that a failure leaves the old file whole. */
export async function saveFile(file: string, write: (partial: string) => Promise<void>): Promise<void> {
  const partial = `${file}.partial`
  try {
    // A link or a device is written through, since a rename would replace it.
    if (lstatSync(file, { throwIfNoEntry: false })?.isFile() === false) return await write(file)
    await mkdir(path.dirname(file), { recursive: true })
    await write(partial)
      .then(() => rename(partial, file))
      .finally(() => rm(partial, { force: true }))
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error
    throw new InputError(`${file} cannot be written (${messageOf(error)}). Choose another place.`)
  }
}
