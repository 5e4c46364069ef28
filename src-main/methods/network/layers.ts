import type { Tensor, Tensor2D } from '@tensorflow/tfjs-core'
import { loadedBackend } from '../backend/loaded.ts'
import type { Shape, Weights } from './types.ts'

/** The network's parts as TensorFlow.js tensors. Call everything here inside `tidy`. */
export interface Layers {
  /** Absent when the network ignores the query. */
  query?: Tensor2D
  persona: Tensor2D
  /** One row each. */
  bias: Tensor2D
  output: Tensor2D
}

export function matrixOf({ shape, values }: Weights): Tensor2D {
  return loadedBackend().tf.tensor2d(values, [values.length / shape.width, shape.width])
}

export function layersOf(matrix: Tensor2D, { query, persona, width }: Shape): Layers {
  const rows = (first: number, count: number): Tensor2D => loadedBackend().tf.slice(matrix, [first, 0], [count, width])
  return {
    query: query > 0 ? rows(0, query) : undefined,
    persona: rows(query, persona),
    bias: rows(query + persona, 1),
    output: rows(query + persona + 1, 1),
  }
}

export function stack(vectors: Float32Array[]): Tensor2D {
  const size = vectors[0].length
  const values = new Float32Array(vectors.length * size)
  vectors.forEach((vector, row) => values.set(vector, row * size))
  return loadedBackend().tf.tensor2d(values, [vectors.length, size])
}

/** The hidden layer's input for each persona, beside either one query or one query each. */
export function encode(layers: Layers, queries: Float32Array[], personas: Tensor2D): Tensor2D {
  const { tf } = loadedBackend()
  const shared = layers.query ? tf.add(tf.matMul(stack(queries), layers.query), layers.bias) : layers.bias
  return tf.add(tf.matMul(personas, layers.persona), shared)
}

/** Φ(z), so that GELU is z·Φ(z). */
function normalCdf(z: Tensor): Tensor {
  const { tf } = loadedBackend()
  return tf.add(tf.mul(tf.erf(tf.mul(z, Math.SQRT1_2)), 0.5), 0.5)
}

export function geluWithSlope(z: Tensor): { gelu: Tensor; slope: Tensor } {
  const { tf } = loadedBackend()
  const below = normalCdf(z)
  const density = tf.exp(tf.sub(tf.mul(tf.square(z), -0.5), Math.log(2 * Math.PI) / 2))
  return { gelu: tf.mul(z, below), slope: tf.add(below, tf.mul(z, density)) }
}

/** aᵀ·b. The WebAssembly back end's own transpose flag is some twenty times slower. */
export function crossProduct(a: Tensor, b: Tensor): Tensor2D {
  const { tf } = loadedBackend()
  return tf.matMul(tf.transpose(a), b)
}

/** Every persona's utility for one query. */
export function utilities(weights: Weights, query: Float32Array, personas: Float32Array[]): Float32Array {
  const { tf } = loadedBackend()
  return tf.tidy(() => {
    const layers = layersOf(matrixOf(weights), weights.shape)
    const hidden = encode(layers, [query], stack(personas))
    const gelu = tf.mul(hidden, normalCdf(hidden))
    return tf.matMul(gelu, tf.reshape(layers.output, [-1, 1])).dataSync<'float32'>()
  })
}
