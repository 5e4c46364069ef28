import { prompt } from '../../../foundation/prompts.ts'
import type { Message } from '../../../models/types.ts'
import type { Dialogue } from '../play/dialogue.ts'
import type { Request } from '../play/speaker.ts'
import { historyOf } from './history.ts'
import type { AssistantContext, AssistantInput } from './types.ts'

/** The dialogue as a chat, and then `last` from the user's side. */
export function chatOf(system: string, dialogue: Dialogue, last: string): Message[] {
  return [
    { role: 'system', content: system },
    ...dialogue.flatMap(({ session, message, reply }, index): Message[] => [
      { role: 'user', content: marked(session, message, dialogue[index - 1]?.session) },
      { role: 'assistant', content: reply },
    ]),
    { role: 'user', content: last },
  ]
}

/** Notes and personas change from call to call. They wrap the last message, so that all before it stays cached. */
export function replyRequest(
  { system, remind, tokens, history }: Pick<AssistantContext, 'system' | 'remind' | 'tokens' | 'history'>,
  { moment, dialogue, message }: Omit<AssistantInput, 'chooser'>,
  wrap: (message: string) => string = remind ?? ((text) => text),
): Request {
  const last = wrap(marked(moment.session, message, dialogue.at(-1)?.session))
  const shown = historyOf(history, dialogue, moment)
  return {
    step: 'reply',
    moment,
    dialogue: shown,
    messages: (kept) => chatOf(system, kept, last),
    maxTokens: tokens.reply,
  }
}

export function marked(session: number, message: string, previous: number | undefined): string {
  return previous === undefined || previous === session
    ? message
    : prompt('likebench/new-session', { session, message })
}
