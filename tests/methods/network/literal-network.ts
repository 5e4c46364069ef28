import jStat from 'jstat'
import { dropoutStrip } from '../../../src-main/methods/network/dropout.ts'
import type { Example } from '../../../src-main/methods/network/types.ts'

/** f in double precision, one unit at a time, with the query and persona joined into one input. */
export function literalUtility(values: number[], query: Float32Array, persona: Float32Array, mask?: number) {
  const input = [...query, ...persona, 1]
  const width = values.length / (input.length + 1)
  let utility = 0
  for (let hidden = 0; hidden < width; hidden++) {
    const z = input.reduce((sum, x, row) => sum + x * values[row * width + hidden], 0)
    const kept = mask === undefined ? 1 : dropoutStrip()[mask + hidden]
    utility += z * jStat.normal.cdf(z, 0, 1) * kept * values[input.length * width + hidden]
  }
  return utility
}

export function literalLoss(values: number[], examples: Example[], masks: number[]) {
  const losses = examples.map(({ query, champion, challenger, outcome }, duel) => {
    const margin =
      literalUtility(values, query, champion, masks[2 * duel]) -
      literalUtility(values, query, challenger, masks[2 * duel + 1])
    return outcome * Math.log(1 + Math.exp(-margin)) + (1 - outcome) * Math.log(1 + Math.exp(margin))
  })
  return losses.reduce((sum, loss) => sum + loss) / losses.length
}

export function finiteDifferences(f: (values: number[]) => number, at: number[]) {
  return at.map((value, index) => (f(at.with(index, value + 1e-5)) - f(at.with(index, value - 1e-5))) / 2e-5)
}
