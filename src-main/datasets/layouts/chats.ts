import { hashOf } from '../../foundation/hash.ts'
import { candidates } from '../columns.ts'
import type { HistoryEntry } from '../types.ts'
import { readChatLog } from './chat-log.ts'
import { cellOf, recordsOf } from './fields.ts'
import { folded, foldedEntry, reveals } from './leaks.ts'
import { isConversation, messagesOf, type Message } from './messages.ts'
import { rowPerUser, type RowResult } from './row-per-user.ts'
import type { Layout, Reading } from './types.ts'
import { userNameOf } from './user-names.ts'

export const ultrachat = chat('ultrachat', (name, list) => name === 'data' && recordsOf(list).length === 0)
export const sharegpt = chat('sharegpt', (_, list) =>
  recordsOf(list).some((message) => 'from' in message && !('role' in message)),
)
export const ultrachat200k = chat('ultrachat-200k', (name) => name === 'messages')
export const otherChats = chat('chats', () => true)

const readEachAsUser = rowPerUser((tally) => (row) => {
  const user = splitChat(messagesOf(cellOf(row, 'messages'), tally))
  const name = userNameOf(row)
  return name && 'id' in user ? { ...user, name } : user
})

/** One conversation a row. Each is a user of its own, unless some user is named in two. */
function chat(format: string, fits: (name: string, list: unknown) => boolean): Layout {
  return {
    format,
    task: 'ultrachat',
    responseTokens: 128,
    roles: ['user', 'messages'],
    matches(opening) {
      const [name] = candidates('messages', opening)
      return opening.rows.some((row) => isConversation(row[name], name) && fits(name, row[name]))
    },
    read: async (reading) => ((await namesRecur(reading)) ? readChatLog(reading) : readEachAsUser(reading)),
  }
}

async function namesRecur({ rowsAgain }: Reading): Promise<boolean> {
  const names = new Set<string>()
  for await (const row of rowsAgain()) {
    const name = userNameOf(row)
    if (names.has(name)) return true
    if (name) names.add(name)
  }
  return false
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
