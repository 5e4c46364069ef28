import type { Random } from '../../foundation/random.ts'
import type { Judge } from '../types.ts'

/** Reverses each verdict that names a winner with the given chance. */
export function noisyJudge(judge: Judge, flip: number, coinFor: (round: number) => Random): Judge {
  return {
    async compare(duel) {
      const preference = await judge.compare(duel)
      const decided = preference.choice === 'first' || preference.choice === 'second'
      if (!decided || coinFor(duel.round)() >= flip) return preference
      return { choice: preference.choice === 'first' ? 'second' : 'first' }
    },
  }
}
