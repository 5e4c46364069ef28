import type { HistoryEntry } from '../datasets/types.ts'
import { prompt } from '../foundation/prompts.ts'
import { seedFor } from '../foundation/random.ts'
import type { TextCall } from '../models/types.ts'
import { formatHistory } from './history.ts'

const remindedLength = 200

/** All that a response's prompt holds, but for the persona. */
export interface ResponseRequest {
  owner: string
  model: string
  task: string
  history: HistoryEntry[]
  keywords: string[]
  input: string
  maxTokens: number
  temperature: number
  thinkingTokens?: number
}

/**
 * The call for one persona's response, or with null for the naive one. Only a closing line follows the persona, so that
 * the server reuses the prefix, and the seed depends on user, query and persona alone, so that all methods share the reply.
 */
export function responseCall(request: ResponseRequest, persona: string | null): TextCall {
  const { owner, model, task, input, maxTokens, temperature, thinkingTokens } = request
  const shared = { task, input, history: formatHistory(request.history) }
  // After a persona, small models lose sight of the request. A short one is cheap to say again.
  const reminder = input.length <= remindedLength ? `: ${input}` : '.'
  const content =
    persona === null
      ? prompt('responses/naive', shared)
      : prompt('responses/persona', { ...shared, keywords: request.keywords.join(', ') || '(none)', persona, reminder })
  return {
    owner,
    model,
    maxTokens,
    temperature,
    thinkingTokens,
    purpose: 'response',
    messages: [{ role: 'user', content }],
    seed: seedFor('response', owner, input, persona ?? ''),
  }
}
