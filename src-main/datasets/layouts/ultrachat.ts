import { hashOf } from '../../foundation/hash.ts'
import type { Fields } from '../containers/types.ts'
import type { HistoryEntry } from '../types.ts'
import { recordsOf, textOf } from './fields.ts'
import { folded, foldedEntry, reveals } from './leaks.ts'
import { rowPerUser, type RowResult } from './row-per-user.ts'
import type { Layout } from './types.ts'

interface Message {
  role: string
  text: string
}

export const ultrachat = chat(
  'ultrachat',
  ({ data }) => Array.isArray(data) && typeof data[0] === 'string',
  ({ data }) =>
    (Array.isArray(data) ? data : []).map((text, index) => ({
      role: index % 2 ? 'assistant' : 'user',
      text: textOf(text),
    })),
)

export const ultrachat200k = chat(
  'ultrachat-200k',
  ({ messages }) => recordsOf(messages).some((message) => 'role' in message && 'content' in message),
  ({ messages }) =>
    recordsOf(messages)
      .map((message) => ({ role: textOf(message.role).toLowerCase(), text: textOf(message.content) }))
      .filter((message) => message.role !== 'system'),
)

function chat(format: string, matches: Layout['matches'], messagesOf: (fields: Fields) => Message[]): Layout {
  const read = rowPerUser(() => (row) => splitChat(messagesOf(row.fields)))
  return { format, task: 'ultrachat', responseTokens: 128, matches, read }
}

/** The task is to write as the user, so each of their messages is an output, and the reply before it the input. */
function splitChat(messages: Message[]): RowResult {
  if (messages.some(({ role }, index) => role !== (index % 2 ? 'assistant' : 'user'))) {
    return { skip: 'user and assistant do not take turns, user first' }
  }
  const turns = messages.flatMap(({ text }, index): HistoryEntry[] =>
    index % 2 ? [] : [{ input: messages[index - 1]?.text ?? '', output: text }],
  )
  const last = turns.at(-1)
  const history = turns.slice(0, -1).filter((turn) => turn.output)
  if (!last || history.length === 0) return { skip: 'fewer than two messages from the user' }
  if (!last.input || !last.output) return { skip: "the user's last message, or the reply before it, is empty" }
  const reference = folded(last.output)
  if (history.some((turn) => reveals(foldedEntry(turn), reference))) {
    return { skip: "the user's last message already occurs in the history" }
  }
  return {
    // Exports often drop the ids, so the conversation itself names its user.
    id: hashOf(turns).slice(0, 12),
    history,
    queries: [{ input: last.input, target: { kind: 'reference', text: last.output } }],
  }
}
