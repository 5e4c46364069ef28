// How long a round's training takes on this machine, for plans.
import { greatest, randomNormal, range, sum } from 'd3'
import { pick, randomFor } from '../../foundation/random.ts'
import { dot, unit } from '../../foundation/vectors.ts'
import { loadBackend } from '../backend/index.ts'
import { faceQuery, learn } from './network.ts'
import type { Example, NetworkOptions } from './types.ts'

/** The mean cosine between the personas of a real pool, and between one user's queries. Alike inputs train more slowly. */
const likeness = 0.7
const duelsPerQuery = 10
const mostDuels = 50
const leastMilliseconds = 150

/**
 * Times one network's rounds on a made-up user. The result gives the seconds of a round that trains on so many duels.
 * Time grows about in step with the duels, so it is measured at one and near `typical`.
 */
export async function measureTraining(
  options: NetworkOptions,
  { personas: count, dimensions, typical }: Record<'personas' | 'dimensions' | 'typical', number>,
): Promise<(duels: number) => number> {
  await loadBackend()
  const random = randomFor('training pace')
  const normal = randomNormal.source(random)()
  const noise = (): Float32Array => unit(Array.from({ length: dimensions }, normal))
  const centre = noise()
  const alike = (): Float32Array =>
    unit(noise().map((value, at) => Math.sqrt(1 - likeness) * value + Math.sqrt(likeness) * centre[at]))
  const context = { personas: range(count).map(alike), history: [], rounds: duelsPerQuery, stream: 'training pace' }
  const many = Math.max(2, Math.min(mostDuels, Math.round(typical)))

  // On each query the winner stays, and tastes differ between queries.
  let network = faceQuery(undefined, context, { embedding: alike() }, options)
  const examples: Example[] = []
  while (examples.length < many) {
    network = faceQuery(network, context, { embedding: alike() }, options)
    const taste = unit(Array.from(network.personas[0], normal))
    let champion = pick(network.personas, random)
    for (let duel = 0; duel < duelsPerQuery; duel++) {
      const challenger = pick(network.personas, random)
      const winner = greatest([champion, challenger], (persona) => dot(persona, taste))!
      examples.push({ query: network.query, champion, challenger, outcome: Number(winner === champion) })
      champion = winner
    }
  }

  function time(duels: number): number {
    const times: number[] = []
    while (sum(times) < leastMilliseconds) {
      const start = performance.now()
      learn({ ...network, examples: examples.slice(0, duels - 1) }, { champion: 0, challenger: 1 }, 0, random)
      times.push(performance.now() - start)
    }
    return sum(times) / times.length / 1000
  }
  // The first rounds also compile the kernel.
  time(1)
  const [one, several] = [time(1), time(many)]
  return (duels) => one + (Math.max(0, several - one) * (duels - 1)) / (many - 1)
}
