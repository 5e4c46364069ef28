import { z } from 'zod'
import type { Judge } from '../duels/types.ts'
import { prompt } from '../foundation/prompts.ts'
import type { Gateway } from '../models/types.ts'

export interface PreferenceJudgeSettings {
  owner: string
  model: string
  purpose: string
  /** What the model is told of the person. */
  person: string
  request: string
}

const answer = z.object({ better: z.enum(['A', 'B']) })

/** Picks the reply that a person would like better. A study has no reference text for a judge to compare with. */
export function preferenceJudge(gateway: Gateway, { person, request, ...call }: PreferenceJudgeSettings): Judge {
  return {
    async compare({ first, second }) {
      const content = prompt('studies/judge', { person, request, first, second })
      const outcome = await gateway.structured(
        { ...call, messages: [{ role: 'user', content }], seed: 0, temperature: 0, maxTokens: 24 },
        answer,
      )
      if (outcome.status === 'failed') return { choice: 'none', cause: outcome.cause }
      return { choice: outcome.value.better === 'A' ? 'first' : 'second' }
    },
  }
}
