import type { Random } from '../foundation/random.ts'
import type { Judge } from '../methods/types.ts'

/** Prefers the higher score against the reference. An exact tie goes to the round's coin. */
export function rougeJudge(rougeL: (response: string) => number, coinFor: (round: number) => Random): Judge {
  return {
    async compare({ round, first, second }) {
      const lead = rougeL(first) - rougeL(second) || coinFor(round)() - 0.5
      return { choice: lead > 0 ? 'first' : 'second' }
    },
  }
}
