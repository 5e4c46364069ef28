import type { Random } from '../foundation/random.ts'
import type { Judge } from '../methods/types.ts'

/** Reverses each verdict that names a winner with the given chance. */
export function noisyJudge(judge: Judge, flip: number, coinFor: (round: number) => Random): Judge {
  return {
    async compare(duel) {
      const preference = await judge.compare(duel)
      if (preference.choice === 'none' || preference.choice === 'tie' || coinFor(duel.round)() >= flip)
        return preference
      const { choice, chance } = preference
      return { choice: choice === 'first' ? 'second' : 'first', ...(chance !== undefined && { chance: 1 - chance }) }
    },
  }
}
