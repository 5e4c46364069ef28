import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import stringify from 'safe-stable-stringify'

/** The identity of plain data, whatever the order of its keys. */
export function hashOf(...parts: unknown[]): string {
  return createHash('sha256').update(stringify(parts)).digest('hex').slice(0, 32)
}

export async function sha256Of(file: string): Promise<string> {
  const hash = createHash('sha256')
  await pipeline(createReadStream(file, { highWaterMark: 1 << 20 }), hash)
  return hash.digest('hex')
}
