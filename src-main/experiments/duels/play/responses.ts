import { cached } from '../../../foundation/cache.ts'
import type { Outcome } from '../../../foundation/outcome.ts'
import { unlessRefused } from '../../../models/refused-text.ts'
import { thinkingTokensOf } from '../../../models/thinking.ts'
import type { Gateway, Reply } from '../../../models/types.ts'
import { nearestHistory } from '../../../personas/history.ts'
import { responseCall, type ResponseRequest } from '../../../personas/responder.ts'
import type { Database } from '../../../store/database.ts'
import { naivePersona, readResponses, saveResponses, type Subject } from '../../../store/subjects.ts'
import type { TrialGroup } from './trial-groups.ts'

export type Response =
  | { text: string; cause: null; milliseconds: number; cutShort?: boolean }
  | { text: null; cause: string; milliseconds: 0 }

/** One query's responses, by persona. */
export type ReadResponse = (persona: number) => Promise<Response>

export function failedResponse(cause: string): Response {
  return { text: null, cause, milliseconds: 0 }
}

export function responseOf(outcome: Outcome<Reply>): Response {
  if (outcome.status === 'failed') return failedResponse(outcome.cause)
  const { text, milliseconds, finish } = outcome.value
  return { text: text.trim(), cause: null, milliseconds, cutShort: finish !== 'stop' }
}

export function storedResponses(db: Database, responseSet: string): ReadResponse {
  let texts: Map<number, string> | undefined
  return async (persona) => {
    const text = (texts ??= readResponses(db, responseSet)).get(persona)
    return text === undefined ? failedResponse('no recorded response') : { text, cause: null, milliseconds: 0 }
  }
}

/** Each response is generated once, and shared by all rounds, methods and seeds. */
export function liveResponses(
  db: Database,
  gateway: Gateway,
  group: TrialGroup,
  subject: Subject,
  query: number,
): ReadResponse {
  const { pool } = subject
  let request: Promise<Outcome<ResponseRequest>> | undefined

  async function generate(persona: number): Promise<Response> {
    request ??= unlessRefused(responseRequest(gateway, group, subject, query))
    const prepared = await request
    if (prepared.status === 'failed') return responseOf(prepared)
    const call = responseCall(prepared.value, persona === naivePersona ? null : pool.personas[persona].text)
    const response = responseOf(await gateway.generate(call))
    if (response.text !== null)
      saveResponses(db, pool.id, subject.queries[query].responseSet, new Map([[persona, response.text]]))
    return response
  }
  return cached(pool.personas.length + 1, generate)
}

export async function responseRequest(
  gateway: Gateway,
  group: TrialGroup,
  subject: Subject,
  query: number,
): Promise<ResponseRequest> {
  const { owner, history } = subject
  const { input, embedding: near } = subject.queries[query]
  const embedder = group.condition.models.embedder!
  return {
    ...responseSettings(group),
    input,
    keywords: subject.pool.keywords,
    history: await nearestHistory(gateway, { owner, embedder, history, near, count: group.spec.responses.history }),
  }
}

export function responseSettings({
  owner,
  condition,
  source,
  spec,
}: TrialGroup): Omit<ResponseRequest, 'input' | 'keywords' | 'history'> {
  return {
    owner,
    model: condition.models.generator!,
    task: source.task,
    maxTokens: source.responseTokens,
    temperature: spec.responses.temperature,
    thinkingTokens: thinkingTokensOf(spec.thinking, 'generator'),
  }
}
