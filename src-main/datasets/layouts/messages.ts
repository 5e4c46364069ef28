import { isFields, type Fields } from '../containers/types.ts'
import type { Tally } from '../tally.ts'
import { recordsOf, textOf } from './fields.ts'

export interface Message {
  /** "user", "assistant", or whatever else the file says. */
  role: string
  text: string
}

const synonyms = new Map([
  ['human', 'user'],
  ['developer', 'system'],
  ...['gpt', 'chatgpt', 'bard', 'bing', 'model', 'bot', 'ai'].map((name) => [name, 'assistant'] as const),
])

/** OpenAI's, ShareGPT's and Gemini's names. */
const speakerOf = (message: Fields): unknown => message.role ?? message.from
const contentOf = (message: Fields): unknown => message.content ?? message.value ?? message.parts ?? message.text

/** Bare texts are a conversation only under UltraChat's name for it. */
export function isConversation(value: unknown, name: string): boolean {
  if (name === 'data' && Array.isArray(value) && typeof value[0] === 'string') return true
  return recordsOf(value).some((message) => speakerOf(message) !== undefined && contentOf(message) !== undefined)
}

/** Without system messages. Bare texts take turns, the user's first. */
export function messagesOf(value: unknown, tally?: Tally): Message[] {
  if (Array.isArray(value) && !value.some(isFields))
    return value.map((text, index) => ({ role: index % 2 ? 'assistant' : 'user', text: textOf(text) }))
  return recordsOf(value).flatMap((message) => {
    const speaker = textOf(speakerOf(message)).toLowerCase()
    const role = synonyms.get(speaker) ?? speaker
    if (role !== textOf(message.role).toLowerCase()) tally?.revise()
    if (role === 'system') return []
    const text = textOfContent(contentOf(message), tally)
    if (text !== textOf(message.content)) tally?.revise()
    return { role, text }
  })
}

/** Content is a text, or a list of parts of which some are text. */
function textOfContent(content: unknown, tally?: Tally): string {
  const parts = [content ?? []].flat().map((part: unknown) => (isFields(part) ? (part.text ?? undefined) : part))
  const others = parts.filter((part) => part === undefined).length
  if (others > 0) tally?.note('Parts of messages that are not text, such as images, and were left out', others)
  return parts.map(textOf).filter(Boolean).join('\n')
}
