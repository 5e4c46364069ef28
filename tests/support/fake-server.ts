import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import PQueue from 'p-queue'
import { hashOf } from '../../src-main/foundation/hash.ts'
import { defaultModels, modelNames, tinyModels } from '../../src-main/models/catalog.ts'
import { estimateTokens } from '../../src-main/models/tokens.ts'
import { bagOfWords, defaultReply, defaultTokens, type FakeChat } from './fake-replies.ts'
import { listenOnOwnPort } from './ports.ts'

export type { FakeChat }

export const fakeModels = { generator: 'fake-generator', judge: 'fake-judge', embedder: 'fake-embedder' }

export type Fault = 'stop' | 'hang' | '500' | '503' | 'cut' | 'invalid-json'
export const faults: Fault[] = ['stop', 'hang', '500', '503', 'cut', 'invalid-json']

export type FakeReply = string | { text: string; finish: string | null }

/** All of these can be changed while the server runs. */
export interface FakeSettings {
  /** Undefined gives the default reply. */
  reply(chat: FakeChat): FakeReply | undefined | Promise<FakeReply | undefined>
  /** The first token's probabilities, where they are asked for. Undefined gives the default ones, and null none. */
  tokens(chat: FakeChat): Record<string, number> | undefined | null
  /** Answers any request in the server's stead, unless it gives undefined. */
  intercept(path: string, body: FakeRequest['body']): { status: number; json: object; headers?: object } | undefined
  /** Awaited before each word of a streamed reply but the first. If it throws, its message ends the stream as an error. */
  beforeWord?(request: FakeRequest, index: number): unknown
  /** Whether it accepts connections and never answers. */
  silent?: boolean
  /** Milliseconds for each model request. */
  latency: number
  /** A name with "embed" or "minilm" in it embeds, and the others chat. */
  models: string[]
  /** Models that it reports as backed by another host. */
  remote: string[]
  /** Every model's digest derives from this. */
  digest: string
  /** The trained window, at four bytes a token. */
  contextTokens: number
  dimensions: number
  version: string
  capabilities: string[]
  /** Required as a bearer token, if set. */
  apiKey?: string
}

/** A request to a model. For embeddings, `texts` holds the batch and `messages` is empty. */
export interface FakeRequest extends FakeChat {
  kind: 'generate' | 'embed'
  path: string
  texts: string[]
  body: ReturnType<typeof JSON.parse>
  fault?: Fault
  /** The caller left before the end of the answer. */
  isAbandoned?: boolean
}

/** An `intercept` that gives this status to each request whose JSON matches, on the routes that match. */
export function refusing(pattern: RegExp, status: number, routes = /./): FakeSettings['intercept'] {
  return (path, body) =>
    routes.test(path) && pattern.test(JSON.stringify(body))
      ? { status, json: { error: 'cannot read that' } }
      : undefined
}

export type FakeServer = Awaited<ReturnType<typeof startFakeServer>>

/** Speaks Ollama's protocol and OpenAI's, on a free loopback port. It works on `slots` requests at a time. */
export async function startFakeServer({ slots = 1, ...given }: Partial<FakeSettings> & { slots?: number } = {}) {
  const settings: FakeSettings = {
    reply: () => undefined,
    tokens: () => undefined,
    intercept: () => undefined,
    latency: 0,
    models: [...[fakeModels, tinyModels, defaultModels].flatMap(modelNames), 'smollm3-3b'],
    remote: [],
    digest: 'first',
    contextTokens: 32_768,
    dimensions: 64,
    version: '0.24.0',
    capabilities: [],
    ...given,
  }
  const requests: FakeRequest[] = []
  const planned: { fault: Fault; after: number; times: number }[] = []
  const load = { now: 0, peak: 0 }
  const work = new PQueue({ concurrency: slots })
  const embeds = (model: string) => /embed|minilm/.test(model)

  function describe(path: string, body: FakeRequest['body']) {
    const { models, digest, contextTokens, version } = settings
    if (path === '/api/version' || path === '/version') return { version }
    if (path === '/api/status') return { cloud: { disabled: settings.remote.length === 0 } }
    if (path === '/v1/models') return { data: models.map((id) => ({ id, root: digest, max_model_len: contextTokens })) }
    if (path === '/api/tags') {
      const remote = (name: string) => settings.remote.includes(name) && { remote_host: 'https://cloud.invalid' }
      const tagged = (name: string) => (name.includes(':') ? name : `${name}:latest`)
      return {
        models: models.map((name) => ({
          name: tagged(name),
          digest: hashOf(name, digest),
          size: 1e8,
          ...remote(name),
        })),
      }
    }
    if (path === '/api/show') {
      return {
        capabilities: [embeds(body.model) ? 'embedding' : 'completion', ...settings.capabilities],
        model_info: { 'general.architecture': 'llama', 'llama.context_length': contextTokens },
      }
    }
    if (path === '/api/create' || path === '/api/pull') {
      models.push(body.model ?? body.name)
      return { status: 'success' }
    }
    return undefined
  }

  async function answer(request: FakeRequest): Promise<[number, object]> {
    const { path, body, model, texts } = request
    const window = Math.min(body.options?.num_ctx ?? Infinity, settings.contextTokens)
    const promptTokens = estimateTokens(request.text)
    if (!settings.models.includes(model)) return [404, { error: `model '${model}' not found` }]
    if ((request.kind === 'embed' ? texts : [request.text]).some((text) => estimateTokens(text) > window)) {
      return [400, { error: 'the input length exceeds the context length' }]
    }
    if (settings.latency) await sleep(settings.latency)
    const nanoseconds = (settings.latency || 1) * 1e6
    if (request.kind === 'embed') {
      const embeddings = texts.map((text) => bagOfWords(text, settings.dimensions))
      if (path === '/api/embed')
        return [200, { embeddings, prompt_eval_count: promptTokens, total_duration: nanoseconds }]
      return [200, { data: embeddings.map((embedding, index) => ({ index, embedding })) }]
    }
    const given = body.logprobs ? settings.tokens(request) : null
    const ranked = Object.entries(given === undefined ? defaultTokens(request) : (given ?? {})).sort(
      (a, b) => b[1] - a[1],
    )
    const top = ranked.map(([token, chance]) => ({ token, logprob: Math.log(chance) }))
    const logprobs = top.length > 0 ? [{ ...top[0], top_logprobs: top }] : undefined
    const reply = top[0]?.token ?? (await settings.reply(request)) ?? defaultReply(request)
    const { text, finish } = typeof reply === 'string' ? { text: reply, finish: 'stop' } : reply
    const message = { role: 'assistant', content: text }
    const replyTokens = Math.min(estimateTokens(text), request.maxTokens)
    if (path === '/v1/chat/completions') {
      const usage = { prompt_tokens: promptTokens, completion_tokens: replyTokens }
      return [
        200,
        { choices: [{ message, finish_reason: finish, logprobs: logprobs && { content: logprobs } }], usage },
      ]
    }
    const content = path === '/api/chat' ? { message } : { response: text }
    if (finish === 'repetition') return [200, { ...content, done: false }]
    const counts = { prompt_eval_count: promptTokens, eval_count: replyTokens }
    const times = {
      total_duration: nanoseconds,
      prompt_eval_duration: nanoseconds / 4,
      eval_duration: nanoseconds * 0.75,
    }
    return [200, { ...content, done: true, done_reason: finish, logprobs, ...counts, ...times }]
  }

  async function handle(incoming: IncomingMessage, response: ServerResponse) {
    const send = (status: number, json: object, headers = {}) =>
      void response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(json))
    const path = incoming.url!
    const sent = await buffer(incoming)
    const body = path.startsWith('/api/blobs/') ? sent : JSON.parse(sent.toString() || '{}')
    if (settings.silent) return
    const intercepted = settings.intercept(path, body)
    if (intercepted) return send(intercepted.status, intercepted.json, intercepted.headers)
    if (settings.apiKey && incoming.headers.authorization !== `Bearer ${settings.apiKey}`) {
      return send(401, { error: 'wrong key' })
    }
    const request = modelRequest(path, body)
    if (!request) {
      const description = describe(path, body)
      return send(description ? 200 : 404, description ?? { error: 'not found' })
    }
    if (request.kind === 'embed' && !embeds(request.model)) return send(501, { error: 'this model does not embed' })

    const due = planned.find(({ after, times }) => requests.length >= after && times > 0)
    requests.push(Object.assign(request, { fault: due?.fault }))
    response.on('close', () => (request.isAbandoned = !response.writableEnded))
    if (due) due.times--
    switch (due?.fault) {
      case 'stop':
        return stop()
      case 'hang':
        return
      case '500':
      case '503':
        return send(Number(due.fault), { error: 'injected fault' })
      case 'cut':
        return void response.writeHead(200).write('{"message":{"content":"The begin', () => response.destroy())
      case 'invalid-json':
        return void response.writeHead(200, { 'content-type': 'application/json' }).end('{"message": <html>')
    }
    load.peak = Math.max(load.peak, ++load.now)
    const [status, json] = await work.add(() => answer(request))
    load.now--
    if (status === 200 && body.stream) await stream(request, json, response)
    else send(status, json)
  }

  /** Sends a whole answer word by word, as Ollama's lines or OpenAI's events. */
  async function stream(request: FakeRequest, whole: FakeRequest['body'], response: ServerResponse) {
    const choice = whole.choices?.[0]
    const write = (json: object) =>
      response.write(choice ? `data: ${JSON.stringify(json)}\n\n` : `${JSON.stringify(json)}\n`)
    const piece = (content: string) => (whole.message ? { message: { content } } : { response: content })
    const text: string = whole.response ?? (choice ?? whole).message.content
    try {
      for (const [index, content] of text.split(/(?= )/).entries()) {
        if (index > 0) await settings.beforeWord?.(request, index)
        write(choice ? { choices: [{ delta: { content } }] } : { ...piece(content), done: false })
      }
      write(choice ? { ...whole, choices: [{ finish_reason: choice.finish_reason }] } : { ...whole, ...piece('') })
    } catch (error) {
      write({ error: (error as Error).message })
    }
    response.end(choice && 'data: [DONE]\n\n')
  }

  const server = createServer((incoming, response) => {
    handle(incoming, response).catch((error) => {
      // A client that was killed while it sent is no fault of the test's.
      if (incoming.complete) throw error
    })
  })
  async function stop() {
    if (!server.listening) return
    const closed = once(server.close(), 'close')
    server.closeAllConnections()
    await closed
  }
  const port = await listenOnOwnPort(server)
  const url = `http://127.0.0.1:${port}`
  return {
    url,
    /** Points the product here, and shortens its waits between retries. */
    env: { OLLAMA_HOST: url, PERSONA_LAB_RETRY_SECONDS: '0.01' },
    settings,
    requests,
    /** The most model requests that it has held at once. */
    peakLoad: () => load.peak,
    /** Lets `after` more model requests through, then fails `times` of them. */
    inject: (fault: Fault, { after = 0, times = 1 } = {}) =>
      void planned.push({ fault, after: requests.length + after, times }),
    /** Drops the planned faults, and listens again on the same port if it had stopped. */
    async heal() {
      planned.length = 0
      if (!server.listening) await once(server.listen(port, '127.0.0.1'), 'listening')
    },
    stop,
  }
}

function modelRequest(path: string, body: FakeRequest['body']): FakeRequest | undefined {
  const isEmbed = path === '/api/embed' || path === '/v1/embeddings'
  if (!isEmbed && !['/api/chat', '/api/generate', '/v1/chat/completions'].includes(path)) return undefined
  const texts: string[] = isEmbed ? [body.input].flat() : []
  const asked = [
    { role: 'system', content: body.system },
    { role: 'user', content: body.prompt },
  ]
  const messages: FakeChat['messages'] = body.messages ?? asked.filter(({ content }) => content !== undefined)
  return {
    kind: isEmbed ? 'embed' : 'generate',
    path,
    body,
    model: body.model.replace(/(:latest)?(:local)?$/, ''),
    messages,
    texts,
    text: [...texts, ...messages.map(({ content }) => content)].join('\n'),
    seed: body.options?.seed ?? body.seed,
    temperature: body.options?.temperature ?? body.temperature,
    maxTokens: body.options?.num_predict ?? body.max_tokens,
    format: body.format ?? body.response_format?.json_schema.schema,
  }
}
