import { z } from 'zod'
import type { Outcome } from '../foundation/outcome.ts'
import { prompt } from '../foundation/prompts.ts'
import type { Gateway, Message } from '../models/types.ts'
import type { ModelJudgeSettings } from './model.ts'
import { digits, expectedScore } from './probabilities.ts'

const written = z.object({ score: z.literal([1, 2, 3, 4, 5]) })

export function dialogueQuestion(transcript: string, format = 'answer-digit'): Message[] {
  return [{ role: 'user', content: prompt('judge/dialogue', { transcript, format: prompt(`judge/${format}`) }) }]
}

/** How likeable the assistant is over a whole dialogue, from 1 to 5. */
export async function scoreDialogue(
  gateway: Gateway,
  { judging, ...call }: Omit<ModelJudgeSettings, 'evidence' | 'bothOrders'>,
  transcript: string,
): Promise<Outcome<number>> {
  if (judging === 'probabilities') {
    const shares = await gateway.probabilities({ ...call, messages: dialogueQuestion(transcript), labels: digits })
    return shares.status === 'ok' ? { status: 'ok', value: expectedScore(shares.value) } : shares
  }
  const messages = dialogueQuestion(transcript, 'answer-json-score')
  const answer = await gateway.structured({ ...call, messages, seed: 0, temperature: 0, maxTokens: 24 }, written)
  return answer.status === 'ok' ? { status: 'ok', value: answer.value.score } : answer
}
