import type { Outcome } from '../../foundation/outcome.ts'
import type { ChatCall, ChatReply, Gateway, Message } from '../../models/types.ts'
import { naivePersona } from '../../store/subjects.ts'
import { systemPrompt } from '../persona-export.ts'
import type { Knowledge } from './knowledge.ts'

/**
 * Many chat templates take one system message only, so the client's own follow the persona in the same one. Nothing in
 * it depends on the request, so the server keeps the conversation's prefix from turn to turn.
 */
export function withPersona(persona: string | null, messages: Message[]): Message[] {
  const opening = messages.findIndex(({ role }) => role !== 'system')
  const instructions = messages.slice(0, opening).map(({ content }) => content)
  const content = [...(persona === null ? [] : [systemPrompt(persona)]), ...instructions].join('\n\n')
  return [...(content ? [{ role: 'system' as const, content }] : []), ...messages.slice(opening)]
}

/** The favourite persona's reply as it is written, or else the best of several, in one piece. */
export async function personalReply(
  gateway: Gateway,
  { personas, learner, favourites }: Knowledge,
  call: ChatCall,
  bestOf: number,
): Promise<Outcome<ChatReply>> {
  const write = (arm: number, onText?: ChatCall['onText']): Promise<Outcome<ChatReply>> =>
    gateway.chat({ ...call, onText, messages: withPersona(personas[arm] ?? null, call.messages) })
  const arms = favourites(bestOf)
  if (arms.length <= 1) return write(arms[0] ?? naivePersona, call.onText)

  const outcomes = await Promise.all(arms.map((arm) => write(arm)))
  const replies = outcomes.map((outcome, index) => ({
    arm: arms[index],
    text: outcome.status === 'ok' && outcome.value.text.trim() ? outcome.value.text : null,
  }))
  const best = outcomes[arms.indexOf(learner.best(call.messages.at(-1)!.content, replies) ?? arms[0])]
  if (best.status === 'ok') call.onText?.(best.value.text)
  return best
}
