import type { Tensor, Tensor2D } from '@tensorflow/tfjs-core'
import { loadedBackend } from '../backend/loaded.ts'
import { dropoutStrip } from './dropout.ts'
import { crossProduct, geluWithSlope, layersOf, matrixOf, stack, type Layers } from './layers.ts'
import { adamUpdate, beta1, beta2, clipping, duelLoss } from './optimiser.ts'
import type { Batch, Trainer, Weights } from './types.ts'

/** Trains with TensorFlow.js operations and hand-written gradients, on whichever device the back end has. */
export function tensorTrainer(start: Weights): Trainer {
  const { tf } = loadedBackend()
  const { shape } = start
  const { length } = start.values
  const moments = start.moments ?? new Float32Array(2 * length)
  let state = [start.values, moments.slice(0, length), moments.slice(length)].map((values) =>
    matrixOf({ ...start, values }),
  )
  let steps = start.steps

  return {
    step(batch, masks, rate) {
      const [weights, oldFirst, oldSecond] = state
      const { shrink, stride, epsilon } = adamUpdate(++steps, rate)
      const next = tf.tidy(() => {
        const { loss, gradient } = differentiate(layersOf(weights, shape), batch, masks)
        const squared = tf.square(gradient)
        const clip = clipping(Math.sqrt(tf.sum(squared).dataSync()[0]))
        const first = tf.add<Tensor2D>(tf.mul(oldFirst, beta1), tf.mul(gradient, (1 - beta1) * clip))
        const second = tf.add<Tensor2D>(tf.mul(oldSecond, beta2), tf.mul(squared, (1 - beta2) * clip * clip))
        const direction = tf.div(first, tf.add(tf.sqrt(second), epsilon))
        return { loss, state: [tf.sub<Tensor2D>(tf.mul(weights, shrink), tf.mul(direction, stride)), first, second] }
      })
      tf.dispose(state)
      state = next.state
      return next.loss
    },
    finish() {
      const [values, first, second] = state.map((tensor) => tensor.dataSync<'float32'>())
      tf.dispose(state)
      const moments = new Float32Array(2 * length)
      moments.set(first)
      moments.set(second, length)
      return { shape, values, moments, steps }
    },
  }
}

function differentiate(layers: Layers, batch: Batch, masks: number[]): { loss: number; gradient: Tensor } {
  const { tf } = loadedBackend()
  const { duels } = batch
  const personaRows = duels.flatMap(({ champion, challenger }) => [champion, challenger])
  const queryRows = duels.flatMap(({ query }) => [query, query])
  const inputs = [
    ...(layers.query ? [inputsOf(layers.query, batch.queries, queryRows)] : []),
    inputsOf(layers.persona, batch.personas, personaRows),
  ]
  const hidden = tf.addN(inputs.map(({ weights, values, choice }) => tf.matMul(choice, tf.matMul(values, weights))))
  const { gelu, slope } = geluWithSlope(tf.add(hidden, layers.bias))
  const kept = stack(masks.map((place) => dropoutStrip().subarray(place, place + layers.bias.size)))
  const outputs = tf.mul(kept, layers.output)
  const utility = tf.sum(tf.mul(gelu, outputs), 1).dataSync()

  const losses = duels.map(({ outcome }, duel) => duelLoss(utility[2 * duel] - utility[2 * duel + 1], outcome))
  const factors = tf.tensor2d(losses.flatMap(({ slope }) => [[slope / duels.length], [-slope / duels.length]]))
  const slopes = tf.mul(tf.mul(slope, outputs), factors)
  return {
    loss: losses.reduce((sum, { loss }) => sum + loss, 0) / duels.length,
    gradient: tf.concat([
      ...inputs.map(({ values, choice }) => crossProduct(values, crossProduct(choice, slopes))),
      tf.sum(slopes, 0, true),
      crossProduct(factors, tf.mul(gelu, kept)),
    ]),
  }
}

/** `choice` has a one-hot row for each side of each duel, which picks that side's input among the distinct ones. */
function inputsOf(
  weights: Tensor2D,
  vectors: Float32Array[],
  rows: number[],
): Record<'weights' | 'values' | 'choice', Tensor2D> {
  const choice = rows.map((row) => new Float32Array(vectors.length).fill(1, row, row + 1))
  return { weights, values: stack(vectors), choice: stack(choice) }
}
