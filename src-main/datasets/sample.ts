import { hashOf } from '../foundation/hash.ts'

export interface Sample<Item> {
  /** Stands for the id, and orders users. */
  rank(id: string): string
  /** Each rank is offered once. */
  offer(rank: string, item: Item): void
  items(): Item[]
}

/** Keeps the `size` users with the smallest hash of seed and id, holding at most twice as many at a time. */
export function createSample<Item>(size: number, seed: number): Sample<Item> {
  let kept: { rank: string; item: Item }[] = []
  let cutoff: string | undefined
  const trim = (): void => {
    kept = kept.toSorted((a, b) => (a.rank < b.rank ? -1 : 1)).slice(0, size)
    cutoff = kept[size - 1]?.rank
  }
  return {
    rank: (id) => hashOf('user sample', seed, id),
    offer(rank, item) {
      if (cutoff !== undefined && rank > cutoff) return
      if (kept.push({ rank, item }) >= 2 * size) trim()
    },
    items() {
      trim()
      return kept.map(({ item }) => item)
    },
  }
}
