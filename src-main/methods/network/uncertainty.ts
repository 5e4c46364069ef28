import type { Tensor, Tensor2D } from '@tensorflow/tfjs-core'
import { loadedBackend } from '../backend/loaded.ts'
import type { Arm } from '../types.ts'
import { crossProduct, encode, geluWithSlope, layersOf, matrixOf, stack, type Layers } from './layers.ts'
import type { Network } from './network.ts'
import type { Weights } from './types.ts'

/**
 * The gradient G of f at some inputs, in factors. It is `gelu` for the output weights, `slope` for the bias, and the
 * outer product of an input and `slope` for that input's weights.
 */
interface Factors {
  personas: Tensor2D
  gelu: Tensor
  slope: Tensor
}

/**
 * For each arm k, sqrt(Σ (G_k − G_champion)² / U), where U = λ + Σ over past duels (G_a − G_b)², the sum runs over all
 * parameters, and gradients are taken at `weights`. Squares of differences of outer products expand into matrix
 * products, so no arms × parameters matrix is built.
 */
export function uncertainty(network: Network, weights: Weights, champion: Arm, lambda: number): Float32Array {
  const { tf } = loadedBackend()
  return tf.tidy(() => {
    const layers = layersOf(matrixOf(weights), weights.shape)
    const precision = precisionOf(layers, network, lambda)
    const { personas, gelu, slope } = factorsOf(layers, [network.query], network.personas)
    const atChampion = (rows: Tensor): Tensor => tf.slice(rows, [champion, 0], [1, -1])
    const own = tf.mul(slope, tf.matMul(tf.square(personas), precision.persona))
    const mixed = tf.mul(atChampion(slope), tf.matMul(tf.mul(personas, atChampion(personas)), precision.persona))
    const perUnit = tf.addN([
      tf.add(tf.mul(slope, tf.sub(own, tf.mul(mixed, 2))), tf.mul(atChampion(slope), atChampion(own))),
      tf.mul(tf.squaredDifference(slope, atChampion(slope)), precision.shared),
      tf.mul(tf.squaredDifference(gelu, atChampion(gelu)), precision.output),
    ])
    return tf.sqrt(tf.relu(tf.sum(perUnit, 1))).dataSync<'float32'>()
  })
}

function factorsOf(layers: Layers, queries: Float32Array[], vectors: Float32Array[]): Factors {
  const personas = stack(vectors)
  const { gelu, slope } = geluWithSlope(encode(layers, queries, personas))
  return { personas, gelu, slope: loadedBackend().tf.mul(slope, layers.output) }
}

/** 1 / U. All arms share the query, so its weights and the bias fold into `shared`, one value per hidden unit. */
function precisionOf(
  layers: Layers,
  { query, personas, examples }: Network,
  lambda: number,
): Record<'persona' | 'shared' | 'output', Tensor> {
  const { tf } = loadedBackend()
  // A persona against itself adds nothing to U, and keeps the tensors from being empty.
  const duels = examples.length > 0 ? examples : [{ query, champion: personas[0], challenger: personas[0] }]
  const queries = duels.map((duel) => duel.query)
  const [a, b] = (['champion', 'challenger'] as const).map((side) =>
    factorsOf(
      layers,
      queries,
      duels.map((duel) => duel[side]),
    ),
  )
  const inverse = (sum: Tensor): Tensor => tf.div(1, tf.add(sum, lambda))
  const term = (x: Factors, y: Factors): Tensor =>
    crossProduct(tf.mul(x.personas, y.personas), tf.mul(x.slope, y.slope))
  const slopes = tf.squaredDifference(a.slope, b.slope)
  const bias = inverse(tf.sum(slopes, 0, true))
  return {
    persona: inverse(tf.sub(tf.add(term(a, a), term(b, b)), tf.mul(term(a, b), 2))),
    shared: layers.query
      ? tf.add(bias, tf.matMul(tf.square(stack([query])), inverse(crossProduct(tf.square(stack(queries)), slopes))))
      : bias,
    output: inverse(tf.sum(tf.squaredDifference(a.gelu, b.gelu), 0, true)),
  }
}
