import { z } from 'zod'
import { prompt } from '../../foundation/prompts.ts'
import type { Gateway, TextCall } from '../../models/types.ts'
import type { Judge } from '../types.ts'

export interface ModelJudgeSettings {
  owner: string
  model: string
  purpose: string
  reference: string
  bothOrders: boolean
  onReply?: TextCall['onReply']
}

const answer = z.object({ closer: z.enum(['A', 'B']) })

/** Picks the response closer to the reference. It decodes greedily, so methods that play the same duel share the call. */
export function modelJudge(gateway: Gateway, { reference, bothOrders, ...call }: ModelJudgeSettings): Judge {
  const judge: Judge = {
    async compare({ first, second }) {
      const content = prompt('judge/closer', { reference, first, second })
      const outcome = await gateway.structured(
        { ...call, messages: [{ role: 'user', content }], seed: 0, temperature: 0, maxTokens: 24 },
        answer,
      )
      if (outcome.status === 'failed') return { choice: 'none', cause: outcome.cause }
      return { choice: outcome.value.closer === 'A' ? 'first' : 'second' }
    },
  }
  return bothOrders ? inBothOrders(judge) : judge
}

/** Asks twice, with the sides swapped. A judge that contradicts itself gives a tie. */
export function inBothOrders(judge: Judge): Judge {
  return {
    async compare(duel) {
      const swap = { ...duel, first: duel.second, second: duel.first }
      const [straight, swapped] = await Promise.all([judge.compare(duel), judge.compare(swap)])
      if (straight.choice === 'none') return straight
      if (swapped.choice === 'none') return swapped
      return straight.choice === swapped.choice ? { choice: 'tie' } : straight
    },
  }
}
