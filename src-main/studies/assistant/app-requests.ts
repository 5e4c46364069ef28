// Chat apps send requests of their own beside the person's, and the protocol has no field that tells them apart.
import type { Message } from '../../models/types.ts'

/** Open WebUI puts its requests under this heading, and also a person's question about a document. */
const taskHeading = '### Task:'
const documentQuestion = /^### Task:\s*Respond to the user query/

const chat = String.raw`(the|this|our) (conversation|chat)\b(?! (app|bot|room))`
const titleRequest = new RegExp(
  String.raw`\btitle (for|of|summari[sz]ing) ${chat}|\bgive ${chat} a (\w+ )?(name|title)\b`,
  'i',
)
/** An app's instruction comes before the conversation that it quotes. */
const instructionCharacters = 200

/** Whether the app asks for itself: for a title, tags, search terms or questions to suggest. */
export function isAppRequest(messages: Message[]): boolean {
  if (messages.every(({ role }) => role === 'system')) return true
  const { content } = messages.at(-1)!
  if (content.startsWith(taskHeading)) return !documentQuestion.test(content)
  return titleRequest.test(content.slice(0, instructionCharacters))
}

/** Whether the conversation ends in a message just as the person typed it. */
export function endsInOwnWords(messages: Message[]): boolean {
  const { role, content } = messages.at(-1)!
  return role === 'user' && !content.startsWith(taskHeading) && !isAppRequest(messages)
}
