// The assistant's side of OpenAI's protocol. It logs nothing, since even an error may quote the person.
import { randomUUID } from 'node:crypto'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { InputError, Interruption, messageOf } from '../../foundation/errors.ts'
import {
  bearsToken,
  isLocalRequest,
  listenOnLoopback,
  maxBodyMegabytes,
  type Listener,
} from '../../foundation/loopback.ts'
import type { Failure, Outcome } from '../../foundation/outcome.ts'
import type { ChatCall, ChatReply } from '../../models/types.ts'
import { ApiError, modelName, parseChatRequest, unknownModel, type ChatRequest } from './chat-request.ts'

export interface Answerer {
  /** Throws an Interruption once the vault is gone. */
  key(): string
  answer(request: ChatRequest, caller: Pick<ChatCall, 'onText'> & { signal: AbortSignal }): Promise<Outcome<ChatReply>>
}

export function serveAssistant(answerer: Answerer, port: number): Promise<Listener> {
  const model = { id: modelName, object: 'model', created: now(), owned_by: 'persona-lab' }

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!isLocalRequest(request.headers))
      throw new ApiError(
        403,
        'forbidden_origin',
        'Only programs on this machine may call the assistant, and no web page.',
      )
    if (!bearsToken(request.headers, answerer.key()))
      throw new ApiError(
        401,
        'invalid_api_key',
        'The key is missing or wrong. "Personalise for me" shows the right one.',
      )
    // Chat apps differ on whether the address that they are given ends in /v1.
    const path = request.url!.replace(/\?.*/, '').replace(/^\/v1\/*/, '/')
    const route = `${request.method} ${path}`
    if (route === 'POST /chat/completions') return complete(answerer, await readJson(request), response)
    if (route === 'GET /models') return send(response, 200, { object: 'list', data: [model] })
    if (route === `GET /models/${modelName}`) return send(response, 200, model)
    if (route.startsWith('GET /models/')) throw unknownModel()
    throw new ApiError(404, 'unknown_url', 'The assistant serves GET /v1/models and POST /v1/chat/completions.')
  }

  const server = createServer((request, response) => {
    response.setHeader('Cache-Control', 'no-store').setHeader('X-Content-Type-Options', 'nosniff')
    respond(request, response).catch((error: unknown) => refuse(response, error))
  })
  return listenOnLoopback(server, port, 'Choose another port.')
}

async function complete(answerer: Answerer, json: unknown, response: ServerResponse): Promise<void> {
  const { chat, streams, wantsUsage } = parseChatRequest(json)
  const hangUp = new AbortController()
  const stop = (): void => hangUp.abort(new Interruption('The client hung up.'))
  if (response.closed) stop()
  response.once('close', stop)
  const about = { id: `chatcmpl-${randomUUID()}`, created: now(), model: modelName }
  const chunk = (choices: object[], usage: object | null = null): void =>
    sendEvent(response, { ...about, object: 'chat.completion.chunk', choices, ...(wantsUsage && { usage }) })

  // The stream begins with the first text, so that whatever fails before then still gets its own status.
  function onText(content: string): void {
    const isFirst = !response.headersSent
    if (isFirst) response.writeHead(200, { 'Content-Type': 'text/event-stream; charset=utf-8' })
    chunk([{ index: 0, delta: { ...(isFirst && { role: 'assistant' }), content }, finish_reason: null }])
  }

  const outcome = await answerer.answer(chat, { signal: hangUp.signal, onText: streams ? onText : undefined })
  if (outcome.status === 'failed') throw refusalOf(outcome)
  const { text, finish, promptTokens, replyTokens } = outcome.value
  const ending = { index: 0, finish_reason: finish === 'stop' ? 'stop' : 'length' }
  const usage = {
    prompt_tokens: promptTokens,
    completion_tokens: replyTokens,
    total_tokens: promptTokens + replyTokens,
  }
  if (!streams) {
    const choices = [{ ...ending, message: { role: 'assistant', content: text, refusal: null }, logprobs: null }]
    return send(response, 200, { ...about, object: 'chat.completion', choices, usage })
  }
  if (!response.headersSent) onText('')
  chunk([{ ...ending, delta: {} }])
  if (wantsUsage) chunk([], usage)
  response.end('data: [DONE]\n\n')
}

function refusalOf({ cause, detail }: Failure): ApiError {
  if (cause !== 'context-overflow') return new ApiError(400, 'refused', `The model's server refused this (${detail}).`)
  const advice = 'Start a new conversation, or widen the window under "Personalise for me".'
  return new ApiError(400, 'context_length_exceeded', `${detail} ${advice}`, 'messages')
}

/** Some clients send a body in chunks, with no length. */
async function readJson(request: IncomingMessage): Promise<unknown> {
  const tooLarge = (bytes: number): void => {
    if (bytes <= maxBodyMegabytes * 2 ** 20 || Number.isNaN(bytes)) return
    throw new ApiError(413, 'request_too_large', `A request may hold at most ${maxBodyMegabytes} MB.`)
  }
  tooLarge(Number(request.headers['content-length']))
  const chunks: Buffer[] = []
  let bytes = 0
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    tooLarge((bytes += chunk.length))
    chunks.push(chunk)
  }
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)))
  } catch {
    throw new ApiError(400, 'invalid_json', 'The request is not JSON in UTF-8.')
  }
}

function refuse(response: ServerResponse, thrown: unknown): void {
  // The lab's own errors say what is wrong with the models or the vault, which is no fault of the request's.
  const isOfLab = thrown instanceof InputError || thrown instanceof Interruption
  const { status, code, message, param } =
    thrown instanceof ApiError
      ? thrown
      : new ApiError(isOfLab ? 503 : 500, isOfLab ? 'unavailable' : 'internal_error', messageOf(thrown))
  const error = { message, type: status < 500 ? 'invalid_request_error' : 'server_error', param, code }
  // A client that is still sending reads the answer only once it has finished.
  response.req.resume()
  if (!response.headersSent) return send(response, status, { error })
  sendEvent(response, { error })
  response.end()
}

function send(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body))
}

function sendEvent(response: ServerResponse, data: object): void {
  response.write(`data: ${JSON.stringify(data)}\n\n`)
}

function now(): number {
  return Math.floor(Date.now() / 1000)
}
