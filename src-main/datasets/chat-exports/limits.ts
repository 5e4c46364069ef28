/** docs/assistant.md states them. */
export const chatLimits = {
  /** Of the conversations' JSON. An archive's images and other files are not read, and do not count. */
  bytes: 2 * 2 ** 30,
  entries: 200,
  /** So that one long conversation does not stand for the person. */
  exchangesPerConversation: 5,
  inputCharacters: 2000,
  outputCharacters: 4000,
}
