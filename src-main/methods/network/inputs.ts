import { randomFor } from '../../foundation/random.ts'
import { unit } from '../../foundation/vectors.ts'

/**
 * Embeddings as the network takes them: unit vectors, padded with zeros to a multiple of four. Those longer than
 * `largest` are folded onto that many values with random signs (a count sketch), which keeps cosines on average.
 */
export function networkInputs(embeddings: Float32Array[], largest: number): Float32Array[] {
  const { length } = embeddings[0]
  const size = Math.ceil(Math.min(length, largest) / 4) * 4
  const random = randomFor('projection')
  const signs = Int8Array.from({ length }, () => (length > largest && random() < 0.5 ? -1 : 1))
  return embeddings.map((embedding) => {
    const folded = new Float32Array(size)
    for (let index = 0; index < length; index++) folded[index % size] += signs[index] * embedding[index]
    return unit(folded)
  })
}
