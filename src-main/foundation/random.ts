import { shuffler } from 'd3'
import { hashOf } from './hash.ts'
import type { Purpose, Random } from './random-stream.ts'

// It has a file of its own so that a module's thread can start without d3.
export { randomFor, type Random } from './random-stream.ts'

/** A sampling seed in the range that model servers accept. */
export function seedFor(...purpose: Purpose): number {
  return Number.parseInt(hashOf(...purpose).slice(0, 8), 16) >>> 1
}

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  return shuffler(random)([...items])
}

export function pick<Item>(items: readonly Item[], random: Random): Item {
  return items[Math.floor(random() * items.length)]
}
