// Run in a process of its own, since a process has one back end. Prints what a fixed series of duels teaches.
import { loadBackend } from '../../../src-main/methods/backend/index.ts'
import { loadedBackend } from '../../../src-main/methods/backend/loaded.ts'
import { faceQuery, learn } from '../../../src-main/methods/network/network.ts'
import { uncertainty } from '../../../src-main/methods/network/uncertainty.ts'
import { randomFor } from '../../../src-main/foundation/random.ts'
import { contextOf, queryOf, unitVectors } from '../synthetic-user.ts'

const backend = await loadBackend()
const context = contextOf(30, 16)
const [query] = unitVectors(1, 16, 'query')
const learned = (['fast', 'paper'] as const).map((training) => {
  let network = faceQuery(undefined, context, queryOf(0, query), { training, contextual: true, neuralHistory: true })
  for (const [round, outcome] of [1, 0, 0.5].entries()) {
    network = learn(network, { champion: round, challenger: round + 1 }, outcome, randomFor('training', round))
  }
  return [...network.utility, ...uncertainty(network, network.weights, 0, 0.1).subarray(1)]
})
const { tf } = loadedBackend()
const handlers = process.listenerCount('uncaughtException') + process.listenerCount('unhandledRejection')
console.log(JSON.stringify({ ...backend, handlers, active: tf.getBackend(), tensors: tf.memory().numTensors, learned }))
