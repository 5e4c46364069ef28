import { hashOf, sha256Of } from '../foundation/hash.ts'
import { dataFiles } from './files.ts'
import { fileError } from '../foundation/text-file.ts'

/** The identity of the bytes that a path stands for, in the order they are read. Where they lie plays no part. */
export async function hashData(path: string): Promise<string> {
  const digests: string[] = []
  for (const file of await dataFiles(path)) {
    digests.push(await hashFile(file.path))
    if (file.answers) digests.push(await hashFile(file.answers))
  }
  return hashOf(digests)
}

function hashFile(path: string): Promise<string> {
  return sha256Of(path).catch((error: unknown) => {
    throw fileError(path, error)
  })
}
