// Both apps store a conversation as a tree, because a message can be edited or regenerated, and name the leaf on screen.
import { withoutReasoning } from '../../models/reasoning.ts'
import { isFields, type Fields } from '../containers/types.ts'

export interface ExportedMessage {
  role: 'user' | 'assistant'
  text: string
  /** It came with an image or a file, which the text may be about. */
  hasAttachment?: boolean
  isRatedDown?: boolean
}

export interface ExportedConversation {
  app: 'ChatGPT' | 'Open WebUI'
  id: unknown
  title: string
  /** Of the last change, in seconds since 1970. 0 if unknown. */
  time: number
  /** The branch that was on screen, without system messages, tool calls and reasoning. */
  messages: ExportedMessage[]
  /** ChatGPT's custom instructions at the time. */
  instructions?: string
}

/** Undefined for anything that is neither app's conversation. */
export function conversationOf(value: unknown): ExportedConversation | undefined {
  const item = fieldsOf(value)
  if (isFields(item.mapping)) return fromChatGpt(item, item.mapping)
  // Open WebUI's older form is the bare chat.
  const chat = isFields(item.chat) ? item.chat : item
  return isFields(chat.history) || (chat !== item && Array.isArray(chat.messages))
    ? fromOpenWebUi(item, chat)
    : undefined
}

function fromChatGpt(item: Fields, mapping: Fields): ExportedConversation {
  const all = branchOf(mapping, item.current_node, 'parent').map((node) => fieldsOf(node.message))
  const context = all.map(({ metadata }) => fieldsOf(metadata).user_context_message_data).findLast(isFields)
  const messages = all.flatMap(({ author, content, metadata, recipient }): ExportedMessage | [] => {
    const [{ role }, { content_type: type, parts }, marks] = [author, content, metadata].map(fieldsOf)
    const isShown = !marks.is_visually_hidden_from_conversation && (recipient ?? 'all') === 'all'
    if (!isShown || !isSpeaker(role) || (type !== 'text' && type !== 'multimodal_text')) return []
    // What was spoken has its transcript in a part's `text`.
    const texts = listOf(parts).map((part) => (isFields(part) ? part.text : part))
    const hasImage = listOf(parts).some((part) => fieldsOf(part).content_type === 'image_asset_pointer')
    // Citations stand between two private-use characters, and only ChatGPT can draw them.
    const text = joined(texts).replace(/ ?\uE200[^\uE200\uE201]*\uE201/g, '')
    return { role, text, hasAttachment: hasImage || listOf(marks.attachments).length > 0 }
  })
  return {
    app: 'ChatGPT',
    id: item.conversation_id ?? item.id,
    title: joined([item.title]),
    time: secondsOf(item.update_time ?? item.create_time),
    messages,
    instructions: joined([context?.about_user_message, context?.about_model_message]),
  }
}

function fromOpenWebUi(item: Fields, chat: Fields): ExportedConversation {
  const { messages: tree, currentId } = fieldsOf(chat.history)
  const branch = branchOf(fieldsOf(tree), currentId, 'parentId')
  const all = branch.length > 0 ? branch : listOf(chat.messages).map(fieldsOf)
  const messages = all.flatMap(({ role, content, files, annotation, error }): ExportedMessage | [] => {
    if (!isSpeaker(role) || error) return []
    const text = joined(Array.isArray(content) ? content.map((part) => fieldsOf(part).text) : [content])
    return {
      role,
      // Reasoning and tool calls are folded into the reply as <details type="…">.
      text: role === 'user' ? text : withoutReasoning(text.replace(/<details type="[^]*?(<\/details>|$)/g, '')).trim(),
      hasAttachment: listOf(files).length > 0,
      isRatedDown: Number(fieldsOf(annotation).rating) < 0,
    }
  })
  const time = secondsOf(item.updated_at ?? item.created_at ?? chat.timestamp)
  return { app: 'Open WebUI', id: item.id, title: joined([chat.title ?? item.title]), time, messages }
}

/** From the root to the named leaf, or else to the last node in the file. */
function branchOf(nodes: Fields, leaf: unknown, parentKey: string): Fields[] {
  const nodeAt = (id: unknown): unknown => (typeof id === 'string' && Object.hasOwn(nodes, id) ? nodes[id] : undefined)
  const branch = new Set<Fields>()
  let node = nodeAt(leaf) ?? Object.values(nodes).at(-1)
  for (; isFields(node) && !branch.has(node); node = nodeAt(node[parentKey])) branch.add(node)
  return [...branch].toReversed()
}

const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {})
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const isSpeaker = (role: unknown): role is ExportedMessage['role'] => role === 'user' || role === 'assistant'

function joined(texts: unknown[]): string {
  return texts
    .filter((text) => typeof text === 'string' && text.trim())
    .join('\n\n')
    .trim()
}

/** Open WebUI's own `timestamp` counts milliseconds. */
function secondsOf(time: unknown): number {
  const seconds = Number(time) > 1e11 ? Number(time) / 1000 : Number(time)
  return seconds > 0 && seconds < 1e11 ? seconds : 0
}
