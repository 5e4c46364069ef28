import { randomFor, type Random } from '../../foundation/random.ts'

const rate = 0.05
const places = 1 << 15
const widest = 1024

let strip: Float32Array | undefined

/**
 * Independent draws of 0 or 1 / (1 − rate). A dropout mask is a window at a random place in it, which costs one random
 * number instead of one per hidden unit.
 */
export function dropoutStrip(): Float32Array {
  if (strip) return strip
  const random = randomFor('dropout')
  return (strip = Float32Array.from({ length: places + widest }, () => (random() < rate ? 0 : 1 / (1 - rate))))
}

export function drawMasks(count: number, random: Random): number[] {
  const masks: number[] = []
  while (masks.length < count) masks.push(Math.floor(random() * places))
  return masks
}
