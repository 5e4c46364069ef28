import { expect, test, vi } from 'vitest'
import { InputError } from '../../src-main/foundation/errors.ts'
import { hashOf } from '../../src-main/foundation/hash.ts'
import { createPersonaModel } from '../../src-main/models/create.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { callStatistics } from '../../src-main/store/calls.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchLab } from '../support/scratch.ts'
import { ask, embedding, valueOf } from './calls.ts'

test('a call is stored with its digest, server version, whole request and reply', async () => {
  const server = await useFakeServer({ reply: () => 'Hello there.' })
  const lab = scratchLab()
  await openGateway(lab).generate(ask('Hi'))
  const row = lab.db.prepare('SELECT * FROM calls').get() as { request: string }
  expect(row).toMatchObject({
    owner: 'ada',
    digest: hashOf(fakeModels.generator, 'first'),
    server_version: '0.24.0',
    seed: 7,
    reply: 'Hello there.',
    finish: 'stop',
    reply_tokens: 3,
  })
  expect(JSON.parse(row.request)).toEqual(server.requests[0].body)
})

test('a request forbids truncation and thinking, and sets the window, the limit and every sampler', async () => {
  const server = await useFakeServer({ contextTokens: 2048 })
  await openGateway(scratchLab(), { contextTokens: 8192 }).generate(ask('Hi'))
  const { body } = server.requests[0]
  expect(body).toMatchObject({
    truncate: false,
    shift: false,
    think: false,
    options: { num_ctx: 2048, num_predict: 50 },
  })
  expect(Object.keys(body.options)).toEqual(
    expect.arrayContaining(['seed', 'temperature', 'top_k', 'top_p', 'min_p', 'repeat_penalty', 'presence_penalty']),
  )
})

test('identical calls make one request: in flight, later, through another gateway, for another purpose or thread count', async () => {
  const server = await useFakeServer()
  const lab = scratchLab()
  const [first, second] = [openGateway(lab), openGateway(lab)]
  vi.stubEnv('PERSONA_LAB_THREADS', '3')
  const together = await Promise.all([first.generate(ask('Hi')), first.generate(ask('Hi')), second.generate(ask('Hi'))])
  vi.stubEnv('PERSONA_LAB_THREADS', '5')
  const later = await second.generate(ask('Hi', { purpose: 'other' }))
  expect(together).toEqual([later, later, later])
  expect(server.requests.map(({ body }) => body.options.num_thread)).toEqual([3])
  expect(first.counts().live + second.counts().live).toBe(1)
  expect(first.counts().stored + second.counts().stored).toBe(3)
})

test.each([
  { owner: 'bo' },
  { attempt: 1 },
  { seed: 8 },
  { temperature: 0 },
  { maxTokens: 51 },
  { model: fakeModels.judge },
])('a call that differs by %o is a new call', async (change) => {
  const server = await useFakeServer()
  const gateway = openGateway(scratchLab())
  await gateway.generate(ask('Hi'))
  await gateway.generate(ask('Hi'))
  expect(server.requests).toHaveLength(1)
  await gateway.generate(ask('Hi', change))
  expect(server.requests).toHaveLength(2)
})

test('a pinned model’s stored calls are answered with its server gone', async () => {
  const server = await useFakeServer()
  const lab = scratchLab()
  const first = openGateway(lab)
  const work = (gateway: typeof first) => Promise.all([gateway.generate(ask('Hi')), gateway.embed(embedding(['a']))])
  const before = await work(first)
  const names = [fakeModels.generator, fakeModels.embedder]
  const pinned = Object.fromEntries(await Promise.all(names.map(async (name) => [name, await first.describe(name)])))
  await server.stop()
  const again = openGateway(lab, { pinned })
  expect(await work(again)).toEqual(before)
  expect(again.counts()).toEqual({ live: 0, stored: 2, liveMilliseconds: 0 })
})

test('an overflow and an empty reply are failures, stored so that they are not asked again', async () => {
  const server = await useFakeServer({ reply: () => ' \n' })
  const gateway = openGateway(scratchLab(), { contextTokens: 100 })
  const causes = () => Promise.all([gateway.generate(ask('word '.repeat(100))), gateway.generate(ask('Hi'))])
  expect(await causes()).toMatchObject([{ cause: 'context-overflow' }, { cause: 'empty-reply' }])
  server.settings.reply = () => 'Now it would work.'
  expect(await causes()).toMatchObject([{ cause: 'context-overflow' }, { cause: 'empty-reply' }])
  expect(server.requests).toHaveLength(2)
})

test('a reply ended by its own limit or by repetition is kept, but one ended by the window is an overflow', async () => {
  const server = await useFakeServer({ reply: () => ({ text: 'abcd'.repeat(10), finish: 'length' }) })
  const gateway = openGateway(scratchLab(), { contextTokens: 100 })
  expect(valueOf(await gateway.generate(ask('Hi', { maxTokens: 10 }))).finish).toBe('length')
  expect(await gateway.generate(ask('abcd'.repeat(90)))).toMatchObject({ cause: 'context-overflow' })
  server.settings.reply = () => ({ text: 'la la la', finish: 'repetition' })
  expect(valueOf(await gateway.generate(ask('Sing')))).toMatchObject({ text: 'la la la', finish: 'repetition' })
})

test.each(['big:cloud', 'big:120b-CLOUD', 'alias'])('the cloud-backed model %s gets no text', async (model) => {
  const server = await useFakeServer({ models: [model], remote: ['alias'] })
  await expect(openGateway(scratchLab()).generate(ask('Secret', { model }))).rejects.toThrow(/is a cloud model/)
  expect(server.requests).toEqual([])
})

test('a server that could forward calls is told to use the local model', async () => {
  const server = await useFakeServer({ remote: ['other'] })
  await openGateway(scratchLab()).generate(ask('Hi'))
  expect(server.requests[0].body.model).toBe('fake-generator:local')
})

test('an unknown model, a model of the wrong kind and an old server are bad input with a next step', async () => {
  const server = await useFakeServer()
  const lab = scratchLab()
  const gateway = openGateway(lab)
  await expect(gateway.describe('nope')).rejects.toSatisfy(
    (error) => error instanceof InputError && error.message.includes('persona-lab setup nope'),
  )
  await expect(gateway.generate(ask('Hi', { model: fakeModels.embedder }))).rejects.toThrow(/only embeds/)
  await expect(gateway.embed(embedding(['a'], { model: fakeModels.judge }))).rejects.toThrow(/not an embedding model/)
  server.settings.version = '0.9.6'
  await expect(openGateway(lab).describe(fakeModels.judge)).rejects.toThrow(/Update it to 0.12.6/)
})

test('a model’s name is found in any letter case, with or without :latest', async () => {
  await useFakeServer()
  const info = await openGateway(scratchLab()).describe('Fake-Judge:latest')
  expect(info.digest).toBe(hashOf(fakeModels.judge, 'first'))
})

test('cancelling rejects running and waiting calls, and another gateway that shared one still gets its reply', async () => {
  const server = await useFakeServer()
  const lab = scratchLab()
  const stop = new AbortController()
  const [cancelled, other] = [openGateway(lab, { signal: stop.signal }), openGateway(lab)]
  server.inject('hang')
  const calls = Promise.allSettled(['one', 'two'].map((text) => cancelled.generate(ask(text))))
  await vi.waitUntil(() => server.requests.length === 1, { timeout: 30_000 })
  await other.describe(fakeModels.generator)
  const sharing = other.generate(ask('one'))
  stop.abort('paused')
  expect(await calls).toEqual([0, 1].map(() => ({ status: 'rejected', reason: 'paused' })))
  expect((await sharing).status).toBe('ok')
  expect(server.requests.map(({ text }) => text)).toEqual(['one', 'one'])
})

test('statistics are means per purpose over the calls that succeeded', async () => {
  await useFakeServer({ reply: ({ text }) => (text === 'fail' ? '' : text) })
  const lab = scratchLab()
  const gateway = openGateway(lab)
  await Promise.all(['abcd', 'abcd'.repeat(3), 'fail'].map((text) => gateway.generate(ask(text))))
  expect(callStatistics(lab.db, fakeModels.generator)).toMatchObject([
    { purpose: 'response', calls: 2, replyTokens: 2 },
  ])
})

test('a persona model never replaces an existing model', async () => {
  const server = await useFakeServer()
  const lab = scratchLab()
  const persona = { name: 'my-style', from: fakeModels.generator, system: 'Be brief.' }
  await createPersonaModel(lab, persona)
  expect(server.settings.models).toContain('my-style')
  await expect(createPersonaModel(lab, { ...persona, name: 'My-Style:latest' })).rejects.toThrow(/already has/)
  await expect(createPersonaModel(lab, { ...persona, name: 'my style' })).rejects.toThrow(InputError)
})
