import { crc32 } from 'node:zlib'
import type { HistoryEntry } from '../types.ts'

const leading = 20
const lowest = 12

/**
 * Tells whether a profile is that of an author met before, where rows name no author. Each author is remembered by a
 * sketch of entries that no earlier sketch holds: the leading ones, which a shorter profile in time order shares, and
 * those of lowest hash, which a shuffled one shares. It takes more than half to match, so that a few joint papers do
 * not merge co-authors.
 */
export function authorRecogniser(): (profile: HistoryEntry[]) => boolean {
  const authorOf = new Map<number, number>()
  const sketchSizes: number[] = []
  return (profile) => {
    const hashes = [...new Set(profile.map(({ input, output }) => crc32(output, crc32(input)) | 0))]
    const hits = Map.groupBy(hashes, (hash) => authorOf.get(hash))
    for (const [author, { length }] of hits) {
      if (author !== undefined && 2 * length > Math.min(sketchSizes[author], hashes.length)) return true
    }
    const unclaimed = hits.get(undefined) ?? []
    const sketch = new Set([...unclaimed.slice(0, leading), ...unclaimed.toSorted((a, b) => a - b).slice(0, lowest)])
    for (const hash of sketch) authorOf.set(hash, sketchSizes.length)
    sketchSizes.push(sketch.size)
    return false
  }
}
