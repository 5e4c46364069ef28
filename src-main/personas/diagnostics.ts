import { fsum, leastIndex, min, quantile, range, sort } from 'd3'
import { kmeans } from 'ml-kmeans'
import { z } from 'zod'
import { randomFor, shuffled } from '../foundation/random.ts'
import { dot, unit } from '../foundation/vectors.ts'

const nearDuplicate = 0.95
const clusterCount = 20
const maxSteps = 50
/** Memory and time grow with the square of this. */
const largestSample = 1000

/** Each is null where the pool is too small to define it. All but `personas` are of a sample, if the pool is large. */
export const poolDiagnosticsSchema = z.object({
  personas: z.number(),
  meanCosine: z.number().nullable(),
  cosineP10: z.number().nullable(),
  cosineP90: z.number().nullable(),
  /** The share of pairs with a cosine of at least 0.95. */
  nearDuplicates: z.number().nullable(),
  /** The share of personas left once each has absorbed the later ones within 0.95 of it. */
  effectiveArms: z.number().nullable(),
  /** Of k-means with 20 clusters. */
  silhouette: z.number().nullable(),
})
export type PoolDiagnostics = z.infer<typeof poolDiagnosticsSchema>

type Matrix = ArrayLike<number>[]

export function poolDiagnostics(embeddings: readonly ArrayLike<number>[]): PoolDiagnostics {
  const sample = shuffled(range(embeddings.length), randomFor('pool sample')).slice(0, largestSample)
  const vectors = sort(sample).map((persona) => unit(embeddings[persona]))
  const count = vectors.length
  const cosines = vectors.map(() => new Float64Array(count).fill(1))
  const pairs = new Float64Array((count * (count - 1)) / 2)
  for (let i = 0, pair = 0; i < count; i++) {
    for (let j = 0; j < i; j++) pairs[pair++] = cosines[i][j] = cosines[j][i] = dot(vectors[i], vectors[j])
  }
  const share = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole)
  const squaredDistances = cosines.map((row) => row.map((cosine) => Math.max(0, 2 - 2 * cosine)))
  return {
    personas: embeddings.length,
    meanCosine: share(fsum(pairs), pairs.length),
    cosineP10: quantile(pairs, 0.1) ?? null,
    cosineP90: quantile(pairs, 0.9) ?? null,
    nearDuplicates: share(pairs.filter((cosine) => cosine >= nearDuplicate).length, pairs.length),
    effectiveArms: share(countUncovered(cosines), count),
    silhouette: count > clusterCount ? silhouette(squaredDistances, clustersOf(vectors, squaredDistances)) : null,
  }
}

/** Rousseeuw's mean silhouette, in which a cluster of one scores zero. Undefined with a single cluster. */
export function silhouette(squaredDistances: Matrix, assignment: number[]): number | null {
  const clusters = membersOf(assignment)
  if (clusters.length < 2) return null
  const scores = squaredDistances.map((row, point) => {
    const total = (members: number[]): number => members.reduce((sum, other) => sum + Math.sqrt(row[other]), 0)
    const own = clusters.find((members) => assignment[members[0]] === assignment[point])!
    if (own.length === 1) return 0
    const within = total(own) / (own.length - 1)
    const between = min(clusters, (members) => (members === own ? undefined : total(members) / members.length))!
    return within === between ? 0 : (between - within) / Math.max(within, between)
  })
  return fsum(scores) / scores.length
}

function countUncovered(cosines: Matrix): number {
  const kept: number[] = []
  for (const [persona, row] of cosines.entries()) {
    if (kept.every((other) => row[other] < nearDuplicate)) kept.push(persona)
  }
  return kept.length
}

/** Lloyd's algorithm, until no persona changes its cluster. */
function clustersOf(vectors: Float32Array[], squaredDistances: Matrix): number[] {
  const points = vectors.map((vector) => Array.from(vector))
  const initialization = spreadSeeds(squaredDistances).map((seed) => points[seed])
  return kmeans(points, initialization.length, { initialization, maxIterations: maxSteps, tolerance: 0 }).clusters
}

/** Greedy k-means++: of a few candidates drawn by squared distance, each seed is the one that helps most. */
function spreadSeeds(squaredDistances: Matrix): number[] {
  const random = randomFor('k-means')
  const seeds = [0]
  let nearest = Array.from(squaredDistances[0])
  const withSeed = (seed: number): number[] => nearest.map((d, point) => Math.min(d, squaredDistances[seed][point]))
  while (seeds.length < clusterCount && fsum(nearest) > 1e-4) {
    const candidates = range(5).map(() => {
      let left = random() * fsum(nearest)
      return Math.max(
        0,
        nearest.findIndex((distance) => (left -= distance) < 0),
      )
    })
    seeds.push(candidates[leastIndex(candidates.map((seed) => fsum(withSeed(seed))))!])
    nearest = withSeed(seeds.at(-1)!)
  }
  return seeds
}

function membersOf(assignment: number[]): number[][] {
  return [...Map.groupBy(assignment.keys(), (point) => assignment[point]).values()]
}
