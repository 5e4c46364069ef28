import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { mean, variance } from 'd3'
import { beforeAll, describe, expect, test } from 'vitest'
import { loadBackend } from '../../../src-main/methods/backend/index.ts'
import { drawMasks, dropoutStrip } from '../../../src-main/methods/network/dropout.ts'
import { fusedTrainer } from '../../../src-main/methods/network/fused-trainer.ts'
import { networkInputs } from '../../../src-main/methods/network/inputs.ts'
import { utilities } from '../../../src-main/methods/network/layers.ts'
import { kaimingWeights } from '../../../src-main/methods/network/network.ts'
import { batchOf, recipes } from '../../../src-main/methods/network/recipes.ts'
import { tensorTrainer } from '../../../src-main/methods/network/tensor-trainer.ts'
import type { Batch } from '../../../src-main/methods/network/types.ts'
import { packageFolder, resourcePath } from '../../../src-main/foundation/locations.ts'
import { randomFor } from '../../../src-main/foundation/random.ts'
import { dot, unit } from '../../../src-main/foundation/vectors.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { largestDifference, unitVectors } from '../synthetic-user.ts'
import { finiteDifferences, literalLoss, literalUtility } from './literal-network.ts'

beforeAll(async () => void (await loadBackend()))

/** Queries and personas repeat, their counts need padding, and one duel is a tie. */
function problem(querySize: number, scale: number) {
  const queries = unitVectors(2, querySize, 'queries')
  const personas = unitVectors(5, 8, 'personas')
  const examples = [
    [0, 0, 1, 1],
    [0, 0, 2, 0],
    [0, 2, 3, 0.5],
    [1, 2, 0, 1],
    [1, 4, 1, 0],
  ].map(([query, a, b, outcome]) => ({
    query: queries[query],
    champion: personas[a],
    challenger: personas[b],
    outcome,
  }))
  const random = randomFor('problem')
  const initial = kaimingWeights({ query: querySize, persona: 8, width: 12 }, random)
  const weights = { ...initial, values: initial.values.map((value) => scale * (value + 0.1)) }
  return { queries, personas, examples, weights, masks: drawMasks(10, random) }
}

const clipped = (gradient: number[]) => gradient.map((slope) => slope / Math.max(1, Math.hypot(...gradient)))

describe.each(Object.entries({ fused: fusedTrainer, tensor: tensorTrainer }))('the %s trainer', (_, trainerOf) => {
  test.each([
    { name: 'with the query', querySize: 4, scale: 1, clips: false },
    { name: 'without the query', querySize: 0, scale: 1, clips: false },
    { name: 'far into the tails of GELU, clipped', querySize: 4, scale: 8, clips: true },
  ])('has the gradient that finite differences give, $name', ({ querySize, scale, clips }) => {
    const { examples, weights, masks } = problem(querySize, scale)
    const loss = (values: number[]) => literalLoss(values, examples, masks)
    const expected = finiteDifferences(loss, [...weights.values])
    expect(Math.hypot(...expected) > 1).toBe(clips)
    expect(
      masks.some((mask) =>
        dropoutStrip()
          .subarray(mask, mask + 12)
          .includes(0),
      ),
    ).toBe(true)

    const trainer = trainerOf(weights)
    expect(trainer.step(batchOf(examples), masks, 0.01)).toBeCloseTo(loss([...weights.values]), 4)
    // After one step, Adam's first moment is a tenth of the clipped gradient.
    const gradient = trainer
      .finish()
      .moments!.slice(0, expected.length)
      .map((moment) => 10 * moment)
    expect(largestDifference(gradient, clipped(expected))).toBeLessThan(2e-6)
  })

  test('follows textbook AdamW, over changing batches and from one trainer to the next', () => {
    const { examples, weights, masks } = problem(4, 1)
    const batches = [examples, examples.slice(2), examples, examples.slice(1)]
    const rate = 0.05
    let values = [...weights.values]
    let first = values.map(() => 0)
    let second = values.map(() => 0)
    for (const [index, batch] of batches.entries()) {
      const gradient = clipped(finiteDifferences((at) => literalLoss(at, batch, masks), values))
      first = first.map((moment, i) => 0.9 * moment + 0.1 * gradient[i])
      second = second.map((moment, i) => 0.999 * moment + 0.001 * gradient[i] ** 2)
      values = values.map((value, i) => {
        const [m, v] = [first[i] / (1 - 0.9 ** (index + 1)), second[i] / (1 - 0.999 ** (index + 1))]
        return value - rate * (1e-3 * value + m / (Math.sqrt(v) + 1e-8))
      })
    }

    const trained = [batches.slice(0, 2), batches.slice(2)].reduce((start, some) => {
      const trainer = trainerOf(start)
      for (const batch of some) trainer.step(batchOf(batch), masks.slice(0, 2 * batch.length), rate)
      return trainer.finish()
    }, weights)
    expect(largestDifference(trained.values, values)).toBeLessThan(3e-5)
  })
})

test.each([4, 0])('scoring the pool gives the literal utilities, with %i query inputs', (querySize) => {
  const { queries, personas, weights } = problem(querySize, 2)
  const expected = personas.map((persona) => literalUtility([...weights.values], queries[0], persona))
  expect(largestDifference(utilities(weights, queries[0], personas), expected)).toBeLessThan(1e-5)
})

describe('the paper recipe', () => {
  function stepsTaken(lossAt: (epoch: number) => number) {
    const { examples, weights } = problem(4, 1)
    const steps: { duels: number; rate: number }[] = []
    const step = ({ duels }: Batch, _masks: number[], rate: number) =>
      lossAt(Math.floor((steps.push({ duels: duels.length, rate }) - 1) / 2))
    recipes.paper.fit({ step, finish: () => weights }, examples, randomFor('order'), recipes.paper.learningRate)
    return steps
  }

  test('takes 100 epochs of batches of four while the loss falls, at a rate that falls to half', () => {
    const steps = stepsTaken((epoch) => 1 - 0.002 * epoch)
    expect(steps.map(({ duels }) => duels)).toEqual(Array.from({ length: 100 }, () => [4, 1]).flat())
    expect(largestDifference([steps[0].rate, steps[100].rate, steps[199].rate], [5e-4, 3.75e-4, 2.5e-4])).toBeLessThan(
      1e-7,
    )
  })

  test('stops after three epochs without a gain of 0.001', () => {
    expect(stepsTaken((epoch) => 1 - 0.0003 * epoch)).toHaveLength(2 * 4)
  })
})

test('weights start Kaiming-normal with zero biases, and dropout drops one unit in twenty', () => {
  const { values } = kaimingWeights({ query: 32, persona: 32, width: 1024 }, randomFor('weights'))
  expect(variance(values.subarray(0, 64 * 1024))! * 64).toBeCloseTo(2, 1)
  expect(new Set(values.subarray(64 * 1024, 65 * 1024))).toEqual(new Set([0]))
  expect(variance(values.subarray(65 * 1024))! * 1024).toBeCloseTo(2, 0)
  expect(mean(dropoutStrip(), (kept) => Number(kept === 0))).toBeCloseTo(0.05, 2)
  expect(mean(dropoutStrip())).toBeCloseTo(1, 2)
})

test('short embeddings are only normalised and padded, and long ones keep their cosines when projected', () => {
  expect(networkInputs([Float32Array.of(3, 0, -4)], 128)).toEqual([Float32Array.of(0.6, 0, -0.8, 0)])
  // All-positive vectors would merge if they were folded without signs.
  const long = unitVectors(20, 1024, 'long').map((vector) => unit(vector.map(Math.abs)))
  const short = networkInputs(long, 128)
  expect(short[0]).toHaveLength(128)
  expect(mean(short.slice(1), (vector, i) => Math.abs(dot(vector, short[i]) - dot(long[i + 1], long[i])))).toBeLessThan(
    0.08,
  )
})

test('the shipped kernel is what its source compiles to', () => {
  const compiled = path.join(scratchFolder(), 'training.wasm')
  const compiler = path.join(packageFolder, 'node_modules', 'assemblyscript', 'bin', 'asc.js')
  execFileSync(process.execPath, [compiler, '--config', 'src-kernel/asconfig.json', '--outFile', compiled], {
    cwd: packageFolder,
  })
  expect(readFileSync(compiled)).toEqual(readFileSync(resourcePath('kernels', 'training.wasm')))
})
