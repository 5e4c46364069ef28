import type { HistoryEntry } from '../datasets/types.ts'
import type { Outcome } from '../foundation/outcome.ts'
import { prompt } from '../foundation/prompts.ts'
import { seedFor } from '../foundation/random.ts'
import type { Gateway, Reply } from '../models/types.ts'
import { responseCall, type ResponseRequest } from '../personas/responder.ts'

export const rehearsals = 3
export const critiqueTokens = 120

export interface AgentQuery {
  request: ResponseRequest
  /** The summary persona. */
  persona: string
  personaTokens: number
  /** The history records nearest the query. */
  records: HistoryEntry[]
  stream: string
}

/**
 * PersonaAgent (arXiv 2506.06254): answer past requests, criticise each answer against the true one, rewrite the
 * persona once, and answer. Returns every reply, the final response last.
 */
export async function personaAgent(gateway: Gateway, query: AgentQuery): Promise<Outcome<Reply[]>> {
  const { request, persona, records, stream } = query
  const { owner, model, temperature } = request
  const ask = (purpose: string, content: string, maxTokens: number): Promise<Outcome<Reply>> =>
    gateway.generate({
      owner,
      model,
      temperature,
      purpose,
      maxTokens,
      messages: [{ role: 'user', content }],
      seed: seedFor(stream, content),
    })

  const replies: Reply[] = []
  const critiques: string[] = []
  for (const record of records) {
    // The record under rehearsal is held out, or the agent would copy its answer.
    const history = records.filter((other) => other !== record)
    const call = responseCall({ ...request, history, input: record.input }, persona)
    const attempt = await gateway.generate({ ...call, purpose: 'rehearsal' })
    if (attempt.status === 'failed') return attempt
    const values = { input: record.input, attempt: attempt.value.text, wanted: record.output }
    const critique = await ask('critique', prompt('responses/critique', values), critiqueTokens)
    if (critique.status === 'failed') return critique
    replies.push(attempt.value, critique.value)
    critiques.push(`- ${critique.value.text.trim()}`)
  }

  const values = { persona, critiques: critiques.join('\n') || '(none)' }
  const revised = await ask('revision', prompt('responses/revise', values), query.personaTokens)
  if (revised.status === 'failed') return revised
  const response = await gateway.generate(responseCall(request, revised.value.text.trim()))
  return response.status === 'failed' ? response : { status: 'ok', value: [...replies, revised.value, response.value] }
}
