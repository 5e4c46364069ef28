// Model-written conversations, in the shapes that the two apps export.

export function chatGptMessage(role: string, parts: unknown[], more: object = {}) {
  return { author: { role }, content: { content_type: 'text', parts }, metadata: {}, recipient: 'all', ...more }
}

/** One branch under an empty root. Bare texts take turns, the user's first. */
export function chatGptConversation(title: string | null, time: number, messages: (string | object)[]) {
  const mapping: Record<string, object> = { 'node-0': { id: 'node-0', message: null, parent: null } }
  for (const [index, given] of messages.entries()) {
    const message = typeof given === 'string' ? chatGptMessage(index % 2 ? 'assistant' : 'user', [given]) : given
    mapping[`node-${index + 1}`] = { id: `node-${index + 1}`, message, parent: `node-${index}` }
  }
  const current_node = `node-${messages.length}`
  return { title, create_time: time, update_time: time, mapping, current_node, conversation_id: `${title} ${time}` }
}

export function openWebUiChat(title: string, messages: (string | object)[]) {
  const nodes = messages.map((given, index) => ({
    id: `m${index}`,
    parentId: index > 0 ? `m${index - 1}` : null,
    role: index % 2 ? 'assistant' : 'user',
    ...(typeof given === 'string' ? { content: given } : given),
  }))
  const history = { currentId: nodes.at(-1)!.id, messages: Object.fromEntries(nodes.map((node) => [node.id, node])) }
  return { id: '', title, history, messages: nodes }
}
