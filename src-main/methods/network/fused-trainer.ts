import { dropoutStrip } from './dropout.ts'
import { Arena, loadKernel } from './kernel.ts'
import { adamUpdate, beta1, beta2, clipping, duelLoss } from './optimiser.ts'
import type { Batch, Trainer, Weights } from './types.ts'

/** The queries or the personas of a batch, as byte offsets into the kernel's memory. */
interface Inputs {
  /** Padded with zero rows to a multiple of four. */
  rows: number
  size: number
  values: number
  /** Where these inputs' weights begin among all weights. */
  offset: number
  encoded: number
  /** The loss's derivatives with respect to `encoded`. */
  slopes: number
}

/** Trains in WebAssembly SIMD on the CPU, in place, with no tensor made per operation. */
export function fusedTrainer(start: Weights): Trainer {
  const { multiply, activate, accumulate, norm, update } = loadKernel()
  const { shape } = start
  const { width } = shape
  const { length } = start.values
  const line = width * 4
  const head = (shape.query + shape.persona) * line

  const arena = new Arena()
  const weights = arena.reserve(length)
  const moments = arena.reserve(2 * length)
  const gradient = arena.reserve(length)
  const championSlopes = arena.reserve(2 * width)
  const challengerSlopes = arena.reserve(2 * width)
  const strip = arena.reserve(dropoutStrip().length)
  const batchStart = arena.top
  arena.write(weights, start.values)
  arena.write(strip, dropoutStrip())
  if (start.moments) arena.write(moments, start.moments)
  else arena.clear(moments, 2 * length)

  let steps = start.steps
  let placed: { batch: Batch; queries: Inputs; personas: Inputs } | undefined

  function place(vectors: Float32Array[], size: number, offset: number): Inputs {
    const rows = Math.ceil(vectors.length / 4) * 4
    const values = arena.reserve(rows * size)
    arena.clear(values, rows * size)
    vectors.forEach((vector, row) => arena.write(values + row * size * 4, vector))
    return { rows, size, values, offset, encoded: arena.reserve(rows * width), slopes: arena.reserve(rows * width) }
  }

  /** Leaves the mean loss's gradient in `gradient`. */
  function differentiate({ duels }: Batch, queries: Inputs, personas: Inputs, masks: number[]): number {
    const utility = (query: number, persona: number, mask: number, slopes: number): number =>
      activate(
        queries.encoded + query * line,
        personas.encoded + persona * line,
        weights + head,
        strip + mask * 4,
        slopes,
        width,
      )
    const propagate = (query: number, persona: number, slopes: number, factor: number): void => {
      accumulate(queries.slopes + query * line, slopes, factor, width)
      accumulate(personas.slopes + persona * line, slopes, factor, width)
      accumulate(gradient + head, slopes, factor, 2 * width)
    }

    for (const { rows, size, values, offset, encoded, slopes } of [queries, personas]) {
      multiply(encoded, values, weights + offset, rows, size, width, size, 1)
      arena.clear(slopes, rows * width)
    }
    arena.clear(gradient + head, 2 * width)
    let total = 0
    for (let index = 0; index < duels.length; index++) {
      const { query, champion, challenger, outcome } = duels[index]
      const margin =
        utility(query, champion, masks[2 * index], championSlopes) -
        utility(query, challenger, masks[2 * index + 1], challengerSlopes)
      const { loss, slope } = duelLoss(margin, outcome)
      propagate(query, champion, championSlopes, slope / duels.length)
      propagate(query, challenger, challengerSlopes, -slope / duels.length)
      total += loss
    }
    for (const { rows, size, values, offset, slopes } of [queries, personas]) {
      multiply(gradient + offset, values, slopes, size, rows, width, 1, size)
    }
    return total / duels.length
  }

  return {
    step(batch, masks, rate) {
      if (placed?.batch !== batch) {
        arena.top = batchStart
        const queries = place(batch.queries, shape.query, 0)
        placed = { batch, queries, personas: place(batch.personas, shape.persona, shape.query * line) }
      }
      const loss = differentiate(batch, placed.queries, placed.personas, masks)
      const { shrink, stride, epsilon } = adamUpdate(++steps, rate)
      update(weights, gradient, length, clipping(norm(gradient, length)), beta1, beta2, shrink, stride, epsilon)
      return loss
    },
    finish: () => ({ shape, values: arena.read(weights, length), moments: arena.read(moments, 2 * length), steps }),
  }
}
