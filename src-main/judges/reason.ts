import { InputError } from '../foundation/errors.ts'
import { prompt } from '../foundation/prompts.ts'
import type { Gateway, Message, TextCall } from '../models/types.ts'

/** A question that a judge was asked, and the answer that its probabilities came to. */
export interface Judgement {
  question: Message[]
  answer: string
}

/** Written after the fact, for a reader. No score or verdict is computed from it. */
export async function reasonFor(
  gateway: Gateway,
  call: Pick<TextCall, 'owner' | 'model'>,
  { question, answer }: Judgement,
): Promise<string> {
  const outcome = await gateway.generate({
    ...call,
    purpose: 'reason',
    messages: [...question, { role: 'assistant', content: answer }, { role: 'user', content: prompt('judge/reason') }],
    seed: 0,
    temperature: 0,
    maxTokens: 96,
  })
  if (outcome.status === 'failed') throw new InputError(`${call.model} gave no reason. ${outcome.detail}`)
  return outcome.value.text.trim() + (outcome.value.finish === 'stop' ? '' : '…')
}
