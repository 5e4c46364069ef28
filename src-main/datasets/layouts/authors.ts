import { crc32 } from 'node:zlib'
import type { HistoryEntry } from '../types.ts'

const leading = 20
const lowest = 12
/** An entry that very many profiles share is boilerplate, and following it up would take quadratic time. */
const holdersKept = 8

/**
 * Tells whether a profile is that of an author met before, where rows name no author. Each author is remembered by a
 * sketch: the leading entries, which a shorter profile in time order shares, and those of lowest hash, which a
 * shuffled one shares. It takes more than half to match, so that a few joint papers do not merge co-authors.
 */
export function authorRecogniser(): (profile: HistoryEntry[]) => boolean {
  const holders = new Map<number, { size: number }[]>()
  return (profile) => {
    const hashes = [...new Set(profile.map(({ input, output }) => crc32(output, crc32(input)) | 0))]
    const hits = new Map<{ size: number }, number>()
    for (const hash of hashes) {
      for (const author of holders.get(hash) ?? []) hits.set(author, (hits.get(author) ?? 0) + 1)
    }
    for (const [author, count] of hits) if (2 * count > Math.min(author.size, hashes.length)) return true
    const sketch = new Set([...hashes.slice(0, leading), ...hashes.toSorted((a, b) => a - b).slice(0, lowest)])
    const author = { size: sketch.size }
    for (const hash of sketch) holders.set(hash, [author].concat(holders.get(hash) ?? []).slice(0, holdersKept))
    return false
  }
}
