import { randomFor } from '../foundation/random.ts'
import { addScaled } from '../foundation/vectors.ts'

/** Components that this many steps cannot tell apart are so alike in variance that either draws as good a map. */
const maxSteps = 40

/** Each vector's place on the first two principal components. The same vectors always give the same map. */
export function project2d(vectors: readonly ArrayLike<number>[]): { x: number; y: number }[] {
  if (vectors.length === 0) return []
  const rows = vectors.map((vector) => new Float64Array(vector))
  const centre = new Float64Array(rows[0].length)
  for (const row of rows) addScaled(centre, row, 1 / rows.length)
  for (const row of rows) addScaled(row, centre, -1)
  const xs = removeLeadingComponent(rows)
  const ys = removeLeadingComponent(rows)
  return xs.map((x, index) => ({ x, y: ys[index] }))
}

/** By power iteration, which takes milliseconds where a full decomposition of a large pool takes seconds. */
function removeLeadingComponent(rows: Float64Array[]): number[] {
  const random = randomFor('projection')
  let axis: Float64Array = rows[0].map(() => random() - 0.5)
  for (let step = 0; step < maxSteps; step++) {
    const next = new Float64Array(axis.length)
    for (const row of rows) addScaled(next, row, dot(row, axis))
    const length = Math.sqrt(dot(next, next))
    if (length === 0) return rows.map(() => 0)
    const previous = axis
    axis = next.map((value) => value / length)
    if (step > 0 && 1 - dot(axis, previous) < 1e-12) break
  }
  return rows.map((row) => {
    const score = dot(row, axis)
    addScaled(row, axis, -score)
    return score
  })
}

/** The shared `dot` meets many kinds of array, which makes it several times slower here. */
function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i]
  return sum
}
