import { sum } from 'd3'
import { InputError } from '../../foundation/errors.ts'
import { hashOf } from '../../foundation/hash.ts'
import { megabytes } from '../../foundation/limits.ts'
import type { ReportProgress } from '../../foundation/progress.ts'
import { jsonEntries } from '../containers/json.ts'
import { Undecided } from '../decision.ts'
import { bytesOf } from '../text.ts'
import type { HistoryEntry } from '../types.ts'
import { withExportFiles, type ExportFile } from './files.ts'
import { conversationOf, type ExportedConversation, type ExportedMessage } from './formats.ts'
import { chatLimits } from './limits.ts'

export interface PreviewEntry extends HistoryEntry {
  /** It opens its conversation, has no attachment and was not shortened, so it can be asked again as it is. */
  standsAlone: boolean
}

export interface PreviewConversation {
  title: string
  /** As 2026-03-31. */
  date: string | null
  entries: PreviewEntry[]
}

/** All that an import would keep, and how much it would not. */
export interface ChatPreview {
  apps: string[]
  /** The latest first. Custom instructions come before them all, as an entry with no request. */
  kept: PreviewConversation[]
  found: { conversations: number; exchanges: number }
  leftOut: { ratedDown: number; unreadable: number }
  shortened: number
}

interface Exchange {
  request: ExportedMessage
  reply: ExportedMessage
}

type Candidate = Pick<ExportedConversation, 'title' | 'time'> & { entries: (PreviewEntry & { isCut: boolean })[] }

/** Reads one conversation at a time, and holds only those that may be kept. */
export function previewChats(location: string, progress: ReportProgress = () => {}): Promise<ChatPreview> {
  return withExportFiles(location, async (files) => {
    const apps = new Set<string>()
    const [found, leftOut] = [
      { conversations: 0, exchanges: 0 },
      { ratedDown: 0, unreadable: 0 },
    ]
    const seen = new Set<string>()
    let latest: Candidate[] = []
    let instructions = { text: '', time: -1 }
    for await (const item of itemsOf(location, files, progress)) {
      const conversation = conversationOf(item)
      if (!conversation) {
        leftOut.unreadable++
        continue
      }
      const { app, id, title, time, messages } = conversation
      // The id itself is a slice of the file's text, all of which it would keep in memory.
      const known = seen.size
      if (typeof id === 'string' && id && seen.add(hashOf(id)).size === known) continue
      if (conversation.instructions && time > instructions.time)
        instructions = { text: conversation.instructions, time }
      const exchanges = exchangesOf(messages)
      apps.add(app)
      found.conversations++
      found.exchanges += exchanges.length
      leftOut.ratedDown += exchanges.filter(({ reply }) => reply.isRatedDown).length
      const entries = exchanges
        .filter(({ reply }) => !reply.isRatedDown)
        .slice(0, chatLimits.exchangesPerConversation)
        .map(({ request, reply }) =>
          entryOf(request.text, reply.text, request === messages[0] && !request.hasAttachment),
        )
      if (entries.length > 0) latest.push({ title: title.slice(0, 200), time, entries })
      if (latest.length > 2 * chatLimits.entries) latest = firstEntries(latest.toSorted(byRecency))
    }
    if (found.conversations === 0) throw notAnExport(location)
    if (latest.length === 0)
      throw new InputError(`${location} holds no request with a reply in text, so there is nothing to keep.`)

    const own = {
      title: 'Your custom instructions',
      time: instructions.time,
      entries: [entryOf('', instructions.text, false)],
    }
    const kept = firstEntries([...(instructions.text ? [own] : []), ...latest.toSorted(byRecency)])
    return {
      apps: [...apps],
      kept: kept.map(({ title, time, entries }) => ({
        title,
        date: time > 0 ? new Date(time * 1000).toISOString().slice(0, 10) : null,
        entries: entries.map(({ input, output, standsAlone }) => ({ input, output, standsAlone })),
      })),
      found,
      leftOut,
      shortened: sum(kept, ({ entries }) => entries.filter(({ isCut }) => isCut).length),
    }
  })
}

function notAnExport(location: string): InputError {
  return new InputError(
    `${location} holds no conversation from ChatGPT or Open WebUI. Choose ChatGPT's ZIP archive or its conversations.json, or the JSON file of Open WebUI's "Export Chats".`,
  )
}

async function* itemsOf(location: string, files: ExportFile[], progress: ReportProgress): AsyncGenerator<unknown> {
  const total = sum(files, ({ bytes }) => bytes)
  if (total > chatLimits.bytes) {
    throw new InputError(
      `The conversations in ${location} take ${megabytes(total)}, and the limit is ${megabytes(chatLimits.bytes)}. Put the latest of its conversations files in a folder of their own, and choose one of those.`,
    )
  }
  let done = 0
  for (const file of files) {
    async function* open(): AsyncGenerator<Uint8Array> {
      for await (const bytes of bytesOf(file)) {
        progress({ stage: 'Reading your conversations', done: (done += bytes.length), total })
        yield bytes
      }
    }
    try {
      for await (const entry of jsonEntries({ path: file.path, open }, 'array')) if ('value' in entry) yield entry.value
    } catch (error) {
      // Its advice is for a spec's data.
      throw error instanceof Undecided
        ? new InputError(`${file.path} is not UTF-8 text. Export your chats again.`)
        : error
    }
  }
}

/** Each request with the last text before the next request: earlier ones only announce a search or a tool. */
function exchangesOf(messages: ExportedMessage[]): Exchange[] {
  const exchanges = new Map<ExportedMessage, ExportedMessage>()
  let request: ExportedMessage | undefined
  for (const message of messages) {
    if (message.role === 'user') request = message
    else if (request?.text && message.text) exchanges.set(request, message)
  }
  return Array.from(exchanges, ([request, reply]) => ({ request, reply }))
}

function entryOf(request: string, reply: string, isOpening: boolean): Candidate['entries'][number] {
  // A slice would keep the whole of a long text in memory.
  const cut = (text: string, length: number): string =>
    Buffer.from(text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '')).toString()
  const [input, output] = [cut(request, chatLimits.inputCharacters), cut(reply, chatLimits.outputCharacters)]
  const isWhole = input.length === request.length
  return { input, output, standsAlone: isOpening && isWhole, isCut: !isWhole || output.length < reply.length }
}

const byRecency = (a: Candidate, b: Candidate): number => b.time - a.time

function firstEntries(candidates: Candidate[]): Candidate[] {
  let room = chatLimits.entries
  return candidates.flatMap((candidate) => {
    const entries = candidate.entries.slice(0, room)
    room -= entries.length
    return entries.length > 0 ? { ...candidate, entries } : []
  })
}
