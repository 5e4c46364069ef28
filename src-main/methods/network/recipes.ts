import { shuffled, type Random } from '../../foundation/random.ts'
import { loadedBackend } from '../backend/loaded.ts'
import { drawMasks } from './dropout.ts'
import { fusedTrainer } from './fused-trainer.ts'
import { tensorTrainer } from './tensor-trainer.ts'
import type { Batch, Example, Trainer, Training, Weights } from './types.ts'

interface Recipe {
  width: number
  /** Longer embeddings are projected down to this size. */
  largestInput: number
  /** Whether training starts again from the initial weights after every duel. */
  restarts: boolean
  /** AdamW's, at the start of training. */
  learningRate: number
  /** For a report's table of settings. */
  summary: string
  fit(trainer: Trainer, examples: Example[], random: Random, learningRate: number): void
}

export const recipes: Record<Training, Recipe> = {
  fast: {
    width: 128,
    largestInput: 128,
    restarts: false,
    learningRate: 1e-2,
    summary: 'for 20 more full-batch steps after each duel',
    fit: fitFast,
  },
  paper: {
    width: 1024,
    largestInput: Infinity,
    restarts: true,
    learningRate: 5e-4,
    summary: 'from the initial weights after each duel, in batches of 4 for up to 100 epochs',
    fit: fitPaper,
  },
}

export function train(
  training: Training,
  start: Weights,
  examples: Example[],
  random: Random,
  learningRate: number = recipes[training].learningRate,
): Weights {
  const trainer = loadedBackend().fused.includes(training) ? fusedTrainer(start) : tensorTrainer(start)
  recipes[training].fit(trainer, examples, random, learningRate)
  return trainer.finish()
}

function fitFast(trainer: Trainer, examples: Example[], random: Random, learningRate: number): void {
  const batch = batchOf(examples)
  for (let step = 0; step < 20; step++) trainer.step(batch, drawMasks(2 * examples.length, random), learningRate)
}

function fitPaper(trainer: Trainer, examples: Example[], random: Random, learningRate: number): void {
  const [epochs, patience, batchSize] = [100, 3, 4]
  let best = Infinity
  let stale = 0
  for (let epoch = 0; epoch < epochs && stale < patience; epoch++) {
    const rate = learningRate * (0.75 + 0.25 * Math.cos((Math.PI * epoch) / epochs))
    const order = shuffled(examples, random)
    let loss = 0
    for (let first = 0; first < order.length; first += batchSize) {
      const some = order.slice(first, first + batchSize)
      loss += (trainer.step(batchOf(some), drawMasks(2 * some.length, random), rate) * some.length) / order.length
    }
    if (loss < best - 1e-3) [best, stale] = [loss, 0]
    else stale++
  }
}

export function batchOf(examples: Example[]): Batch {
  const queries = new Map<Float32Array, number>()
  const personas = new Map<Float32Array, number>()
  const duels = examples.map(({ query, champion, challenger, outcome }) => ({
    query: rowOf(queries, query),
    champion: rowOf(personas, champion),
    challenger: rowOf(personas, challenger),
    outcome,
  }))
  return { queries: [...queries.keys()], personas: [...personas.keys()], duels }
}

function rowOf(rows: Map<Float32Array, number>, vector: Float32Array): number {
  const row = rows.get(vector) ?? rows.size
  rows.set(vector, row)
  return row
}
