import { randomNormal } from 'd3'
import type { DuelMethod, MethodContext, MethodQuery, Pair, Verdict } from '../../src-main/methods/types.ts'
import { randomFor } from '../../src-main/foundation/random.ts'
import { dot, unit } from '../../src-main/foundation/vectors.ts'

export function unitVectors(count: number, size: number, purpose: string) {
  const normal = randomNormal.source(randomFor(purpose))()
  return Array.from({ length: count }, () => unit(Array.from({ length: size }, normal)))
}

export function contextOf(arms: number, size: number, stream = 'user'): MethodContext {
  return { personas: unitVectors(arms, size, `personas of ${stream}`), history: [], rounds: 10, stream }
}

export function queryOf(index: number, embedding: Float32Array): MethodQuery {
  return { index, input: '', embedding, read: async (arm) => `response ${arm}` }
}

/** Prefers the persona that points more nearly along `taste`. */
export function judgeBy(personas: Float32Array[], taste: Float32Array) {
  return ({ champion, challenger }: Pair): Verdict =>
    dot(personas[champion], taste) >= dot(personas[challenger], taste) ? 'champion' : 'challenger'
}

export async function playRounds(method: DuelMethod, rounds: number, judge: (pair: Pair) => Verdict) {
  const pairs: Pair[] = []
  while (pairs.length < rounds) {
    const pair = await method.propose()
    if (!pair) break
    await method.observe(pair, judge(pair))
    pairs.push(pair)
  }
  return pairs
}

export function largestDifference(a: ArrayLike<number>, b: ArrayLike<number>) {
  if (a.length !== b.length) throw new Error(`Compared ${a.length} values with ${b.length}.`)
  return Array.from(a).reduce((largest, value, index) => Math.max(largest, Math.abs(value - b[index])), 0)
}
