import { randomNormal } from 'd3'
import { randomFor, type Random } from '../../foundation/random.ts'
import type { MethodContext, MethodQuery, Pair } from '../types.ts'
import { networkInputs } from './inputs.ts'
import { utilities } from './layers.ts'
import { recipes, train } from './recipes.ts'
import type { Example, Shape, Training, Weights, NetworkOptions } from './types.ts'

/** One user's utility network, facing one query. It is plain data that never changes, and holds no tensor. */
export interface Network {
  training: Training
  query: Float32Array
  personas: Float32Array[]
  initial: Weights
  weights: Weights
  examples: Example[]
  /** f for each arm. */
  utility: Float32Array
}

export function faceQuery(
  earlier: Network | undefined,
  context: MethodContext,
  { embedding }: Pick<MethodQuery, 'embedding'>,
  { training, contextual, neuralHistory }: NetworkOptions,
): Network {
  const { width, largestInput } = recipes[training]
  const [query] = networkInputs([contextual ? embedding : new Float32Array()], largestInput)
  const personas = earlier?.personas ?? networkInputs(context.personas, largestInput)
  const shape = { query: query.length, persona: personas[0].length, width }
  const initial = earlier?.initial ?? kaimingWeights(shape, randomFor(context.stream, 'initial weights'))
  const { weights, examples } = earlier && neuralHistory ? earlier : { weights: initial, examples: [] }
  return { training, query, personas, initial, weights, examples, utility: utilities(weights, query, personas) }
}

/** The network after training on all of its duels and this one. `outcome` is the champion's share of the win. */
export function learn(
  network: Network,
  { champion, challenger }: Pair,
  outcome: number,
  random: Random,
  learningRate?: number,
): Network {
  const { training, query, personas } = network
  const example = { query, champion: personas[champion], challenger: personas[challenger], outcome }
  const examples = [...network.examples, example]
  const weights = train(
    training,
    recipes[training].restarts ? network.initial : network.weights,
    examples,
    random,
    learningRate,
  )
  return { ...network, weights, examples, utility: utilities(weights, query, personas) }
}

export function kaimingWeights(shape: Shape, random: Random): Weights {
  const { width } = shape
  const inputs = shape.query + shape.persona
  const normal = randomNormal.source(random)()
  const values = new Float32Array((inputs + 2) * width)
  for (let index = 0; index < inputs * width; index++) values[index] = normal() * Math.sqrt(2 / inputs)
  for (let index = (inputs + 1) * width; index < values.length; index++) values[index] = normal() * Math.sqrt(2 / width)
  return { shape, values, steps: 0 }
}
