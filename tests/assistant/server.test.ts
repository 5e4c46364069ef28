import { cpSync, readFileSync } from 'node:fs'
import { request } from 'node:http'
import path from 'node:path'
import { json } from 'node:stream/consumers'
import OpenAI from 'openai'
import { expect, onTestFinished, test, vi } from 'vitest'
import { likebenchSummary } from '../../src-main/experiments/likebench/report.ts'
import { readTranscript } from '../../src-main/experiments/likebench/transcripts.ts'
import { defaultModels } from '../../src-main/models/catalog.ts'
import { writeServerList } from '../../src-main/models/server-list.ts'
import { firstModels } from '../../src-main/studies/personal/first-models.ts'
import { engineOn } from '../studies/fixture.ts'
import { startCli } from '../support/cli.ts'
import { runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { likeServer, likeSpec } from '../support/likebench.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'
import { ask, filesHolding, marker, passphrase, settled } from '../support/studies.ts'
import { clientOf, models, servedAssistant, user } from './fixture.ts'

const model = 'personal'
const patiently = { timeout: 60_000, interval: 5 }

/** With Node's own client, because fetch sends no chosen Host. */
function post(client: OpenAI, body: string, headers: object = {}) {
  return new Promise<[number | undefined, string | undefined]>((resolve, reject) => {
    const options = { method: 'POST', agent: false, headers: { authorization: `Bearer ${client.apiKey}`, ...headers } }
    request(`${client.baseURL}/chat/completions`, options, async (response) =>
      resolve([response.statusCode, ((await json(response)) as { error?: { code: string } }).error?.code]),
    )
      .on('error', reject)
      .end(body)
  })
}

test.each(['ollama', 'openai'] as const)(
  'from a server of the kind %s, a conversation is streamed with the persona, the client’s prompt and its settings',
  async (provider) => {
    const server = await useFakeServer()
    const { lab, call } = engineOn(scratchFolder())
    writeServerList(lab.folder, { localOllama: false, servers: [{ url: server.url, provider }] })
    await call('personal.create', { passphrase, models })
    await ask(call, 'First', 2)
    await call('assistant.configure', { changes: { isOn: true } })
    const { persona } = await call('assistant.taste')
    const before = server.requests.length

    // The rest is not written until the client has the first word.
    const heard = Promise.withResolvers<void>()
    server.settings.reply = () => '<think>Hm, well.</think> Bees 🐝 dance\u2028 a lot'
    server.settings.beforeWord = (_, index) => index === 3 && heard.promise
    const turns = [user('Hello'), { role: 'assistant' as const, content: 'Hi' }]
    const stream = (await clientOf(call)).chat.completions.stream({
      model,
      messages: [
        { role: 'system', content: 'Answer in French.' },
        { role: 'developer', content: [{ type: 'text', text: 'Be kind.' }] },
        ...turns,
        { role: 'user', content: [{ type: 'text', text: 'And bees?' }] },
      ],
      stream_options: { include_usage: true },
      ...{ tools: [], temperature: 0.2, top_p: 0.5, seed: 7, stop: 'END', max_completion_tokens: 50 },
    })
    const pieces: string[] = []
    stream.on('content', (piece) => (pieces.push(piece), heard.resolve()))
    expect(await stream.finalChatCompletion()).toMatchObject({
      model,
      choices: [{ finish_reason: 'stop', message: { role: 'assistant' } }],
      usage: { completion_tokens: 13 },
    })
    expect(pieces).toEqual(['Bees', ' 🐝', ' dance\u2028', ' a', ' lot'])

    const [sent, ...others] = server.requests.slice(before)
    expect(others).toEqual([])
    expect(sent).toMatchObject({ seed: 7, temperature: 0.2, maxTokens: 50 })
    expect(sent.body.options ?? sent.body).toMatchObject({ top_p: 0.5, stop: ['END'], frequency_penalty: 0 })
    expect(sent.messages.slice(1)).toEqual([...turns, user('And bees?')])
    expect(sent.messages[0].role).toBe('system')
    expect(sent.messages[0].content).toContain(persona)
    expect(sent.messages[0].content).toMatch(/Answer in French\.\n\nBe kind\.$/)
  },
)

test('strangers, and what a text model cannot do, are refused in the protocol’s form before any generation', async () => {
  const { client, call, generations, say } = await servedAssistant()
  const hello = JSON.stringify({ model, messages: [user('Hello')] })
  expect(await post(client, hello, { authorization: 'Bearer wrong' })).toEqual([401, 'invalid_api_key'])
  expect(await post(client, hello, { authorization: '' })).toEqual([401, 'invalid_api_key'])
  await expect(client.withOptions({ apiKey: 'wrong' }).models.list()).rejects.toThrow(OpenAI.AuthenticationError)
  expect(await post(client, hello, { host: 'rebound.example' })).toEqual([403, 'forbidden_origin'])
  expect(await post(client, hello, { origin: 'https://other.example' })).toEqual([403, 'forbidden_origin'])
  const large = ' '.repeat(8 * 2 ** 20) + hello
  const keptOpen = { connection: 'keep-alive' }
  expect(await post(client, large, keptOpen)).toEqual([413, 'request_too_large'])
  expect(await post(client, large, { ...keptOpen, 'transfer-encoding': 'chunked' })).toEqual([413, 'request_too_large'])
  expect(await post(client, '{"model":')).toEqual([400, 'invalid_json'])
  expect(await post(client, '[]')).toEqual([400, 'invalid_value'])

  const image = {
    role: 'user',
    content: [
      { type: 'text', text: 'This?' },
      { type: 'image_url', image_url: { url: 'data:,' } },
    ],
  }
  const refusals: [object, number, string, string][] = [
    [{ model: 'gpt-4o' }, 404, 'model_not_found', 'model'],
    [{ tools: [{ type: 'function', function: { name: 'now' } }], stream: true }, 400, 'unsupported_parameter', 'tools'],
    [{ messages: [user('Time?'), { role: 'tool', content: '9' }] }, 400, 'unsupported_parameter', 'messages[1]'],
    [{ messages: [image] }, 400, 'unsupported_parameter', 'messages[0].content[1]'],
    [{ n: 2 }, 400, 'unsupported_parameter', 'n'],
    [{ temperature: 3 }, 400, 'invalid_value', 'temperature'],
    [{ messages: [] }, 400, 'invalid_value', 'messages'],
    [{ messages: [user('word '.repeat(100_000))] }, 400, 'context_length_exceeded', 'messages'],
  ]
  for (const [changes, status, code, param] of refusals)
    await expect(say('Hello', changes)).rejects.toMatchObject({ status, code, param, type: 'invalid_request_error' })
  expect(generations()).toEqual([])

  const long = 'word '.repeat(4000)
  await expect(say(long, { stream: true })).rejects.toMatchObject({ status: 400, code: 'context_length_exceeded' })
  await call('assistant.configure', { changes: { contextTokens: 8192 } })
  expect(await say(long)).toContain('plain0')
  expect(await post(client, hello, { 'transfer-encoding': 'chunked' })).toEqual([200, undefined])
  expect((await client.models.list()).data).toMatchObject([{ id: model, object: 'model' }])
  const schema = { type: 'object', properties: { stars: { const: 5 } } }
  const asJson = { response_format: { type: 'json_schema', json_schema: { name: 'rating', schema } } }
  expect(JSON.parse(await say('Rate it', asJson))).toEqual({ stars: 5 })

  await call('assistant.replaceKey')
  expect(await post(client, hello)).toEqual([401, 'invalid_api_key'])
  expect(await post(await clientOf(call), hello)).toEqual([200, undefined])
})

test('a client that hangs up stops its generation, and one that hangs up in the queue gets none', async () => {
  const { server, client, generations, say } = await servedAssistant()
  server.settings.beforeWord = () => new Promise(() => {})
  const [first, second] = [new AbortController(), new AbortController()]
  const whole = client.chat.completions.create({ model, messages: [user('First')] }, { signal: first.signal })
  await vi.waitFor(() => expect(generations()).toHaveLength(1), patiently)
  const queued = client.chat.completions.create({ model, messages: [user('Queued')] }, { signal: second.signal })
  await client.models.list()
  second.abort()
  await expect(queued).rejects.toThrow('aborted')
  await client.models.list()
  first.abort()
  await expect(whole).rejects.toThrow('aborted')

  for await (const _ of await client.chat.completions.create({ model, messages: [user('Streamed')], stream: true }))
    break
  await vi.waitFor(() => expect(generations().map(({ isAbandoned }) => isAbandoned)).toEqual([true, true]), patiently)
  server.settings.beforeWord = undefined
  await say('Last')
  expect(generations().map(({ text }) => text)).toEqual(['First', 'Streamed', 'Last'])
})

test('a fault before the first word is tried again, one after it ends the stream with an error, and an update is followed', async () => {
  const { server, client, generations, say } = await servedAssistant()
  server.inject('500')
  expect(await say('Hello')).toMatch(/^plain0 .* plain59$/)

  server.settings.beforeWord = () => Promise.reject(new Error('the runner died'))
  const [before, pieces] = [generations().length, [] as string[]]
  const stream = client.chat.completions.stream({ model, messages: [user('Hello')] })
  await expect(stream.on('content', (piece) => pieces.push(piece)).done()).rejects.toThrow(
    /runner died.*middle of the reply/,
  )
  expect([pieces, generations().length - before]).toEqual([['plain0'], 1])

  server.settings.beforeWord = undefined
  server.settings.digest = 'updated'
  for (const turn of ['One', 'Two', 'Three']) expect(await say(turn)).toContain('plain59')
  await server.stop()
  await expect(say('Hello')).rejects.toMatchObject({ status: 503, type: 'server_error' })
  await server.heal()
  expect(await say('Hello')).toContain('plain59')
})

test('locking ends the reply under way and serves nothing, and unlocking brings back the address and the key', async () => {
  const { server, client, call, generations, say } = await servedAssistant()
  const { address } = await call('assistant.status')
  server.settings.beforeWord = () => new Promise(() => {})
  const cut = say('Hello').catch((error) => error)
  await vi.waitFor(() => expect(generations()).toHaveLength(1), patiently)
  await call('personal.lock')
  expect(await cut).toBeInstanceOf(OpenAI.APIError)
  await vi.waitFor(() => expect(generations()[0].isAbandoned).toBe(true), patiently)
  await expect(client.models.list()).rejects.toThrow(OpenAI.APIConnectionError)
  await expect(call('assistant.status')).rejects.toThrow('locked')

  server.settings.beforeWord = undefined
  await call('personal.unlock', { passphrase })
  expect((await call('assistant.status')).address).toEqual(address)
  const taken = Number(new URL(server.url).port)
  await expect(call('assistant.configure', { changes: { port: taken, bestOf: 2 } })).rejects.toMatchObject({
    fields: [{ path: 'changes.port' }],
  })
  expect(await call('assistant.status')).toMatchObject({ address, settings: { bestOf: 1 } })
  await call('personal.changeModels', { models: { generator: 'fake-judge' } })
  await say('Hello')
  expect(generations().at(-1)!.model).toBe('fake-judge')
  await call('assistant.configure', { changes: { isOn: false } })
  await expect(client.models.list()).rejects.toThrow(OpenAI.APIConnectionError)
})

test('LikeBench evaluates it through its endpoint', async () => {
  const { server, client, call, say } = await servedAssistant()
  await ask(call, 'First', 2)
  const reply = await say('Hello')
  expect(reply).toMatch(/^word0/)
  server.settings.models.push(...likeServer.models)
  vi.stubEnv('ASSISTANT_KEY', client.apiKey!)
  const lab = scratchLab()
  const assistants = [{ endpoint: client.baseURL, model, apiKeyVariable: 'ASSISTANT_KEY', label: 'mine' }]
  const run = await runSpec(lab, likeSpec({ cohort: { profiles: 1, detail: 'brief' }, sessions: 2, assistants }))
  expect(run.status).toBe('finished')
  const [{ turns, incidents }] = likebenchSummary(lab.db, run).assistants
  expect(incidents.filter(({ kind }) => !['out-of-role', 'recital'].includes(kind))).toEqual([])
  expect(turns.scored + turns.onlyNa).toBe(4)
  const { sessions, memory } = readTranscript(lab.db, run.id, 'mine', 'p01')
  expect(sessions.flatMap((session) => session.turns.map((turn) => turn.reply))).toEqual(Array(4).fill(reply))
  expect(memory!.facts).not.toBeNull()
})

async function servingCommand(args: string[], env: Record<string, string>) {
  const cli = startCli(['assistant', '--json', ...args], env)
  onTestFinished(() => void cli.child.kill())
  await vi.waitFor(() => expect(cli.output.stdout).toContain('\n'), patiently)
  const { url, key, ...rest } = JSON.parse(cli.output.stdout)
  expect(rest).toEqual({})
  const client = new OpenAI({ baseURL: url, apiKey: key, maxRetries: 0 })
  const say = (content: string) => client.chat.completions.create({ model, messages: [user(content)] })
  return { cli, url, key, say }
}

test('the command sets up an empty lab with the models that are there, and takes another model later', async () => {
  const server = await useFakeServer({ models: ['fake-generator', 'fake-judge'] })
  const lab = scratchLab()
  const choose = () => firstModels(lab, {}, lab.closing)
  await expect(choose()).rejects.toThrow('No installed model can be the embedder')
  server.settings.models = [...Object.values(fakeModels), defaultModels.generator]
  expect(await choose()).toEqual({ generator: defaultModels.generator, embedder: fakeModels.embedder })
  server.settings.models.pop()

  async function serveOnce(...args: string[]) {
    const { cli, key, say } = await servingCommand(['--lab', lab.folder, ...args], {
      PERSONA_LAB_PASSPHRASE: passphrase,
    })
    await say('Hello')
    cli.child.kill('SIGINT')
    return { ...(await cli.done), key, sent: server.requests.at(-1) }
  }
  const first = await serveOnce()
  expect(first).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('answers as fake-generator does'),
    sent: { model: 'fake-generator', messages: [user('Hello')] },
  })
  const second = await serveOnce('--generator', 'fake-judge')
  expect(second).toMatchObject({ status: 0, stderr: '', key: first.key, sent: { model: 'fake-judge' } })
})

test('the command serves a vault of version 0.1.0, which opens whole, leaks nothing, and can be erased under it', async () => {
  const server = await useFakeServer()
  const [folder, temporary] = [scratchFolder(), scratchFolder()]
  const env = {
    PERSONA_LAB_PASSPHRASE: passphrase,
    PERSONA_LAB_DEBUG: '1',
    TMPDIR: temporary,
    SQLITE_TMPDIR: temporary,
  }
  // As that version left it, in the middle of a third request. Its texts are a fake server's.
  const fixture = path.join(import.meta.dirname, 'fixtures', 'format-5')
  cpSync(path.join(fixture, 'vaults'), path.join(folder, 'vaults'), { recursive: true })
  const { cli, url, key, say } = await servingCommand(['--lab', folder], env)

  const { call } = engineOn(folder)
  await call('personal.unlock', { passphrase })
  expect(await settled(call)).toMatchObject(JSON.parse(readFileSync(path.join(fixture, 'expected.json'), 'utf8')))
  await call('assistant.configure', { changes: { keepsRequests: true } })
  await say(`About ${marker}`)
  const taste = await call('assistant.taste')
  expect(taste).toMatchObject({ choices: 6, waiting: [{ input: `About ${marker}` }] })
  expect(server.requests.find(({ text }) => text.includes(marker))!.messages[0].content).toContain(taste.persona)
  for (const secret of [marker, key])
    expect([folder, temporary].flatMap((each) => filesHolding(each, secret))).toEqual([])

  server.settings.beforeWord = () => new Promise(() => {})
  const cut = say('Under way').catch((error) => error)
  await vi.waitFor(() => expect(server.requests.at(-1)!.text).toContain('Under way'), patiently)
  await call('personal.erase')
  await expect(say('Hello')).rejects.toThrow(/erased|Connection/)
  expect(await cut).toBeInstanceOf(OpenAI.APIError)
  const stderr = 'Your data was erased, so the assistant has stopped.\n'
  expect(await cli.done).toEqual({ status: 0, stdout: `${JSON.stringify({ url, key })}\n`, stderr })
})
