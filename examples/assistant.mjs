// An assistant that forgets each session's dialogue, and keeps only what the person said of themselves.
export default {
  name: 'notebook',
  create(_, { url = 'http://127.0.0.1:11434/v1', model = 'qwen3.5:4b' }) {
    const notes = []
    let chat = []
    let current
    return {
      async reply({ session, message }) {
        if (session !== current) [current, chat] = [session, []]
        const system = ['Reply in the way that suits this person. They have said:', ...notes].join('\n')
        const messages = [{ role: 'system', content: system }, ...chat, { role: 'user', content: message }]
        const response = await fetch(`${url}/chat/completions`, {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify({ model, messages, max_tokens: 400, reasoning_effort: 'none' }),
        })
        if (!response.ok) throw new Error(`${url} answered with status ${response.status}`)
        const { content } = (await response.json()).choices[0].message
        chat = [...messages.slice(1), { role: 'assistant', content }]
        notes.push(...message.split(/(?<=[.!?])\s+/).filter((sentence) => /\b(I|my)\b[^?]*$/i.test(sentence)))
        return content
      },
      recall: () => notes,
    }
  },
}
