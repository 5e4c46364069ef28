import type { Outcome } from '../../src-main/foundation/outcome.ts'
import type { TextCall } from '../../src-main/models/types.ts'
import { fakeModels } from '../support/fake-server.ts'

export function ask(content: string, change: Partial<TextCall> = {}): TextCall {
  const messages = [{ role: 'user' as const, content }]
  return {
    owner: 'ada',
    purpose: 'response',
    model: fakeModels.generator,
    messages,
    seed: 7,
    temperature: 0.7,
    maxTokens: 50,
    ...change,
  }
}

export function embedding(texts: string[], change: Partial<TextCall> = {}) {
  return { owner: 'ada', purpose: 'personas', model: fakeModels.embedder, texts, ...change }
}

export function valueOf<Value>(outcome: Outcome<Value>): Value {
  if (outcome.status === 'failed') throw new Error(`${outcome.cause}: ${outcome.detail}`)
  return outcome.value
}

/** A question whose first token even the tiny model knows. */
export const capital = { ...ask('Is Paris the capital of France?'), labels: ['Paris', 'Rome'] }
