import { expect, test } from 'vitest'
import { loadBackend } from '../../../src-main/methods/backend/index.ts'
import { kaimingWeights, type Network } from '../../../src-main/methods/network/network.ts'
import { uncertainty } from '../../../src-main/methods/network/uncertainty.ts'
import { randomFor } from '../../../src-main/foundation/random.ts'
import { largestDifference, unitVectors } from '../synthetic-user.ts'
import { finiteDifferences, literalUtility } from './literal-network.ts'

test.each([
  { querySize: 4, duels: 6 },
  { querySize: 0, duels: 6 },
  { querySize: 4, duels: 0 },
])('the factorised bonus equals one from whole gradients: $querySize query inputs, $duels duels', async (given) => {
  await loadBackend()
  const queries = unitVectors(3, given.querySize, 'queries')
  const personas = unitVectors(7, 8, 'personas')
  const weights = kaimingWeights({ query: given.querySize, persona: 8, width: 12 }, randomFor('weights'))
  const examples = Array.from({ length: given.duels }, (_, duel) => ({
    query: queries[duel % 3],
    champion: personas[duel % 2],
    challenger: personas[2 + (duel % 4)],
    outcome: 1,
  }))
  const [query, champion, lambda] = [queries[2], 1, 0.1]

  const gradient = (of: Float32Array, persona: Float32Array) =>
    finiteDifferences((values) => literalUtility(values, of, persona), [...weights.values])
  const squaredGap = (a: number[], b: number[]) => a.map((value, index) => (value - b[index]) ** 2)
  const diagonal = examples
    .map((duel) => squaredGap(gradient(duel.query, duel.champion), gradient(duel.query, duel.challenger)))
    .reduce(
      (sum, gap) => sum.map((value, index) => value + gap[index]),
      Array.from(weights.values, () => lambda),
    )
  const expected = personas.map((persona) => {
    const gap = squaredGap(gradient(query, persona), gradient(query, personas[champion]))
    return Math.sqrt(gap.reduce((sum, value, index) => sum + value / diagonal[index], 0))
  })

  const utility = new Float32Array(7)
  const network: Network = { training: 'fast', query, personas, initial: weights, weights, examples, utility }
  const bonus = uncertainty(network, weights, champion, lambda)
  expect(largestDifference(bonus.with(champion, 0), expected)).toBeLessThan(1e-4)
  expect(bonus[champion]).toBeLessThan(1e-2)
})
