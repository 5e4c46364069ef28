import { z } from 'zod'
import { prompt } from '../../foundation/prompts.ts'
import type { Gateway, TextCall } from '../../models/types.ts'
import type { Judge, Preference } from '../types.ts'

export interface ModelJudgeSettings {
  owner: string
  model: string
  purpose: string
  reference: string
  /** Asks twice, with the sides swapped. A judge that contradicts itself gives a tie. */
  bothOrders: boolean
  onReply?: TextCall['onReply']
}

const answer = z.object({ closer: z.enum(['A', 'B']) })

/** Picks the response closer to the reference. It decodes greedily, so methods that play the same duel share the call. */
export function modelJudge(gateway: Gateway, { reference, bothOrders, ...call }: ModelJudgeSettings): Judge {
  async function ask(first: string, second: string): Promise<Preference> {
    const content = prompt('judge/closer', { reference, first, second })
    const outcome = await gateway.structured(
      { ...call, messages: [{ role: 'user', content }], seed: 0, temperature: 0, maxTokens: 24 },
      answer,
    )
    if (outcome.status === 'failed') return { choice: 'none', cause: outcome.cause }
    return { choice: outcome.value.closer === 'A' ? 'first' : 'second' }
  }
  return {
    async compare({ first, second }) {
      if (!bothOrders) return ask(first, second)
      const [straight, swapped] = await Promise.all([ask(first, second), ask(second, first)])
      if (straight.choice === 'none') return straight
      if (swapped.choice === 'none') return swapped
      return straight.choice === swapped.choice ? { choice: 'tie' } : straight
    },
  }
}
