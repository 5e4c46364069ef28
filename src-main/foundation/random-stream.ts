import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64'
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus'
import { hashOf } from './hash.ts'

/** Uniform on [0, 1). Fits d3's `randomNormal.source(random)` and its siblings. */
export type Random = () => number

export type Purpose = (string | number)[]

/** A stream that depends on what it is for, and never on what ran before it. */
export function randomFor(...purpose: Purpose): Random {
  const bytes = Buffer.from(hashOf(...purpose), 'hex')
  const generator = xoroshiro128plusFromState([0, 4, 8, 12].map((offset) => bytes.readInt32LE(offset)))
  return () => uniformFloat64(generator)
}
