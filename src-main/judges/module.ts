import { z } from 'zod'
import { callModule } from '../foundation/modules/calls.ts'
import { asFailure, ModuleFailure } from '../foundation/modules/failure.ts'
import type { LoadedModule } from '../foundation/modules/load.ts'
import type { Judge } from '../methods/types.ts'

const chanceOfFirst = { schema: z.number().min(0).max(1), words: 'a chance from 0 to 1' }

/** A user's module as the judge of one query's duels. Where it fails, the duel has no verdict. */
export function moduleJudge(
  module: LoadedModule,
  { signal, ...query }: { input: string; reference: string; signal?: AbortSignal },
): Judge {
  return {
    async compare({ first, second }) {
      const duel = { ...query, first, second }
      const chance = await callModule(module, 'compare', duel, chanceOfFirst, signal).catch(asFailure)
      if (chance instanceof ModuleFailure) return { choice: 'none', cause: chance.message }
      return { choice: chance === 0.5 ? 'tie' : chance > 0.5 ? 'first' : 'second', chance }
    },
  }
}
