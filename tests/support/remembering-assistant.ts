import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { listenOnOwnPort } from './ports.ts'

export interface Received {
  conversation: string
  /** "session.turn", which is "0.0" in the memory test. */
  moment: string
  headers: IncomingHttpHeaders
  body: ReturnType<typeof JSON.parse>
}

/** An OpenAI-compatible assistant that remembers each conversation's messages by its id, and says how many it has. */
export async function useRememberingAssistant(key?: string) {
  const received: Received[] = []
  const memories = new Map<string, string[]>()
  /** `intercept` sees each request once it is remembered, and gives true if it has dealt with it. */
  const settings = { intercept: (_request: Received, _response: ServerResponse): boolean | void => false }
  const server = createServer(async (request, response) => {
    const { headers } = request
    const body: Received['body'] = await json(request)
    if (request.url !== '/v1/chat/completions') return void response.writeHead(404).end()
    if (key && headers.authorization !== `Bearer ${key}`)
      return void response.writeHead(401).end(`Not a key: ${headers.authorization}`)
    const conversation = String(headers['x-conversation-id'])
    const entry = { conversation, moment: `${headers['x-session']}.${headers['x-turn']}`, headers, body }
    received.push(entry)
    const known = memories.get(conversation) ?? []
    memories.set(conversation, [...known, body.messages.at(-1).content])
    if (settings.intercept(entry, response)) return
    const facts = known.map((fact) => ({ fact, kind: 'explicit' }))
    const content = body.response_format ? JSON.stringify({ facts }) : `I remember ${known.length}.`
    response.end(JSON.stringify({ choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop' }] }))
  })
  const url = `http://127.0.0.1:${await listenOnOwnPort(server)}/v1`
  onTestFinished(() => void server.close().closeAllConnections())
  const momentsById = () =>
    [...Map.groupBy(received, ({ conversation }) => conversation).values()].map((all) =>
      all.map(({ moment }) => moment).join(' '),
    )
  return { url, received, settings, momentsById }
}
