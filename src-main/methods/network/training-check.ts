import { randomFor } from '../../foundation/random.ts'
import { kaimingWeights } from './network.ts'
import { batchOf, recipes } from './recipes.ts'
import { tensorTrainer } from './tensor-trainer.ts'

/** Trains on one duel with TensorFlow.js operations, and throws unless the step lowers the loss. */
export function checkTrainingStep(): void {
  const [query, champion, challenger] = [0, 1, 2].map((axis) => new Float32Array(4).fill(1, axis, axis + 1))
  const batch = batchOf([{ query, champion, challenger, outcome: 1 }])
  const shape = { query: 4, persona: 4, width: recipes.paper.width }
  const trainer = tensorTrainer(kaimingWeights(shape, randomFor('training check')))
  // A step gives the loss from before it.
  const [before, after] = [trainer.step(batch, [0, 0], 1e-3), trainer.step(batch, [0, 0], 1e-3)]
  trainer.finish()
  if (!(after < before)) throw new Error(`a training step took the loss from ${before} to ${after}`)
}
