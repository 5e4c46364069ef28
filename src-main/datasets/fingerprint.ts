import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { hashOf } from '../foundation/hash.ts'
import { dataFiles } from './files.ts'
import { fileError } from './text.ts'

/** The identity of the bytes that a path stands for, in the order they are read. Where they lie plays no part. */
export async function hashData(path: string): Promise<string> {
  const digests: string[] = []
  for (const file of await dataFiles(path)) {
    digests.push(await hashFile(file.path))
    if (file.answers) digests.push(await hashFile(file.answers))
  }
  return hashOf(digests)
}

async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256')
  try {
    for await (const bytes of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(bytes)
  } catch (error) {
    throw fileError(path, error)
  }
  return hash.digest('hex')
}
