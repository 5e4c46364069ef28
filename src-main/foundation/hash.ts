import { createHash } from 'node:crypto'
import stringify from 'safe-stable-stringify'

/** The identity of plain data, whatever the order of its keys. */
export function hashOf(...parts: unknown[]): string {
  return createHash('sha256').update(stringify(parts)).digest('hex').slice(0, 32)
}
