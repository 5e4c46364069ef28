import { hashOf } from '../../foundation/hash.ts'
import type { Tally } from '../tally.ts'
import type { DatasetUser, HistoryEntry } from '../types.ts'
import { cellOf } from './fields.ts'
import { digestOf, folded, foldedEntry, reveals } from './leaks.ts'
import { messagesOf } from './messages.ts'
import { sampleUsers } from './sample-users.ts'
import type { Layout, Reading, Row } from './types.ts'
import { noteDoubtfulNames, userNameOf } from './user-names.ts'

/** All that is remembered of a conversation between the two passes. */
interface Stub {
  index: number
  at: string
  hasQuery: boolean
}

const conversationsInHistory = 10

/**
 * Conversations of named users. The last message of each conversation is a query's reference, as in UltraChat, and the
 * user's other messages in their first ten conversations are history.
 */
export async function readChatLog(reading: Reading): ReturnType<Layout['read']> {
  const { tally } = reading
  tally.revise()
  const candidates = [...(await stubsByUser(reading))].map(([id, stubs]) => {
    const queries = stubs.filter(({ hasQuery }) => hasQuery).length
    if (queries === 0) tally.skip('its user never writes again after a reply', stubs[0].at, stubs.length)
    return { id, stubs, queries }
  })
  const textOf = (row: Row): { turns: HistoryEntry[] } => ({ turns: turnsOf(row) })
  const sample = await sampleUsers(candidates, reading, textOf, (id, chats) => userOf(id, chats, tally))
  return { ...sample, format: 'chat-log' }
}

/** What the user wrote, each time with the reply before it. Messages in a row from one side are joined. */
function turnsOf(row: Row, tally?: Tally): HistoryEntry[] {
  const turns: HistoryEntry[] = []
  let replies: string[] = []
  for (const { role, text } of messagesOf(cellOf(row, 'messages'), tally)) {
    if (!text) tally?.note('Messages with no text, which were left out')
    else if (role === 'assistant') replies.push(text)
    else if (role !== 'user')
      tally?.note('Messages from neither user nor assistant, such as a tool, that were left out')
    else if (replies.length === 0 && turns.length > 0) turns.at(-1)!.output += `\n\n${text}`
    else {
      turns.push({ input: replies.join('\n\n'), output: text })
      replies = []
    }
  }
  return turns
}

async function stubsByUser({ rows, tally }: Reading): Promise<Map<string, Stub[]>> {
  const users = new Map<string, Stub[]>()
  const seen = new Set<string>()
  for await (const row of rows()) {
    const name = userNameOf(row, tally)
    const turns = turnsOf(row, tally)
    const stubs = users.get(name) ?? []
    const digest = hashOf(name, turns)
    if (!name) tally.skip('no user, or one that is not text', row.at)
    else if (turns.length === 0) tally.skip('no text from the role "user" or "human"', row.at)
    else if (seen.has(digest)) tally.skip('repeats another conversation of its user', row.at)
    else if (turns.length === 1 && stubs.length >= conversationsInHistory)
      tally.skip('only one message from the user, whose history is full', row.at)
    else {
      seen.add(digest)
      stubs.push({ index: row.index, at: row.at, hasQuery: turns.length > 1 })
      users.set(name, stubs)
    }
  }
  noteDoubtfulNames([...users.keys()], tally)
  if (users.size === 1)
    tally.note(
      'Conversations that all name one user (if each is a different person, set data.columns.user to null)',
      seen.size,
    )
  return users
}

/** Undefined if history gives every reference away. */
function userOf(id: string, chats: (Stub & { turns: HistoryEntry[] })[], tally: Tally): DatasetUser | undefined {
  const earlier = chats
    .slice(0, conversationsInHistory)
    .flatMap(({ turns }) => (turns.length > 1 ? turns.slice(0, -1) : turns))
  // A log of requests repeats a conversation's start with each new message.
  const history = [...new Map(earlier.map((turn) => [hashOf(turn), turn])).values()]
  const visible = history.map(foldedEntry)
  const asked = new Set<string>()
  const queries = chats.flatMap(({ turns, hasQuery }) => {
    const last = turns.at(-1)!
    const reference = folded(last.output)
    const digest = digestOf(last)
    if (!hasQuery || asked.has(digest) || visible.some((turn) => reveals(turn, reference))) return []
    asked.add(digest)
    return { input: last.input, target: { kind: 'reference' as const, text: last.output } }
  })
  if (queries.length === 0) {
    tally.skip("all of its user's last messages already occur in the history", chats[0].at, chats.length)
    return undefined
  }
  const repeats = chats.filter(({ hasQuery }) => hasQuery).length - queries.length
  if (repeats > 0) tally.note('Conversations that give no query, because their last message occurs elsewhere', repeats)
  return { id, history, queries }
}
