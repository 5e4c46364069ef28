import { z } from 'zod'
import type { Outcome } from '../../../foundation/outcome.ts'
import { seedFor } from '../../../foundation/random.ts'
import { formatOf, readJson } from '../../../models/structured.ts'
import type { Endpoint, EndpointReply, Message } from '../../../models/types.ts'
import type { Moment } from '../../../store/conversations.ts'
import type { AssistantSpec } from '../assistant-spec.ts'
import { afterSessions, type Exchange } from '../play/dialogue.ts'
import type { Step } from '../play/speaker.ts'
import type { LikeBenchSpec } from '../spec.ts'
import { marked } from './chat.ts'
import { historyOf } from './history.ts'
import { factList, firstFacts, looseFacts, recallTask } from './recall.ts'
import type { Assistant, ExternalContext } from './types.ts'

export interface EndpointContext extends ExternalContext {
  endpoint: Endpoint
  tokens: LikeBenchSpec['tokens']
  temperature: number
  seed: number
}

/** It is asked only once, so the list may also come bare. */
const listedFacts = z.preprocess(
  (given) => (Array.isArray(given) ? { facts: given } : given),
  z.object({ facts: looseFacts }),
)

/** An assistant behind an OpenAI-compatible API. It may remember whatever it is sent, so each message goes once. */
export function endpointAssistant(
  context: EndpointContext,
  spec: Extract<AssistantSpec, { mode: 'endpoint' }>,
): Assistant {
  const { conversation, endpoint, temperature } = context
  const sent: Exchange[] = []

  function send(moment: Moment, content: string, fields: object): Promise<Outcome<EndpointReply>> {
    const messages: Message[] = [
      ...(spec.system === undefined ? [] : [{ role: 'system' as const, content: spec.system }]),
      ...historyOf(spec.history, sent, moment).flatMap(({ message, reply }): Message[] => [
        { role: 'user', content: message },
        { role: 'assistant', content: reply },
      ]),
      { role: 'user', content },
    ]
    const seed = seedFor(context.seed, moment.session, moment.turn)
    const wanted = Object.entries({ user: conversation, seed, temperature, ...fields, ...spec.parameters })
    return endpoint.chat(
      { model: spec.model, messages, ...Object.fromEntries(wanted.filter(([, value]) => value !== null)) },
      { 'x-conversation-id': conversation, 'x-session': String(moment.session), 'x-turn': String(moment.turn) },
    )
  }

  function noted<Value>(step: Step, moment: Moment, outcome: Outcome<Value>): Outcome<Value> {
    if (outcome.status === 'failed')
      context.onIncident({ ...moment, step, kind: outcome.cause, detail: outcome.detail })
    return outcome
  }

  return {
    async answer({ moment, message: written }) {
      const message = marked(moment.session, written, sent.at(-1)?.session)
      const reply = noted('reply', moment, await send(moment, message, { max_tokens: context.tokens.reply }))
      if (reply.status === 'ok') sent.push({ session: moment.session, message, reply: reply.value.text })
      return { reply, trace: { conversation }, generations: 1 }
    },
    async recall() {
      const { question, maxTokens } = recallTask(context)
      const format = { type: 'json_schema', json_schema: { name: 'reply', schema: formatOf(factList(context)) } }
      const reply = await send(afterSessions, question, { max_tokens: maxTokens, response_format: format })
      const list = noted('recall', afterSessions, reply.status === 'ok' ? readJson(reply.value, listedFacts) : reply)
      return list.status === 'ok' ? firstFacts(list.value.facts, context) : null
    },
  }
}
