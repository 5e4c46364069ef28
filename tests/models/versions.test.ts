// Servers that behave as current Ollama, LM Studio and llama.cpp are known to.
import { expect, test } from 'vitest'
import { z } from 'zod'
import { hashOf } from '../../src-main/foundation/hash.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { pinOf } from '../../src-main/models/locate.ts'
import { writeServerList } from '../../src-main/models/server-list.ts'
import { obtainModel } from '../../src-main/models/setup/obtain.ts'
import { liveSpec, runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchLab } from '../support/scratch.ts'
import { ask, valueOf } from './calls.ts'

const model = fakeModels.generator

async function openAiLab(settings: Parameters<typeof useFakeServer>[0]) {
  const server = await useFakeServer(settings)
  const lab = scratchLab()
  writeServerList(lab.folder, { localOllama: false, servers: [{ url: server.url, provider: 'openai' }] })
  return { server, lab, gateway: openGateway(lab) }
}

test.each([
  ['replaces the old one', ['repacked']],
  ['is listed beside the old one', ['repacked', 'first']],
])('a model whose repacked digest %s stays the same model, also in a later attempt', async (_, digests) => {
  const server = await useFakeServer({ version: '0.40.0' })
  server.settings.intercept = (path) =>
    path === '/api/tags' && server.requests.length > 0
      ? { status: 200, json: { models: digests.map((each) => ({ name: model, digest: hashOf(model, each) })) } }
      : undefined
  const lab = scratchLab()
  const gateway = openGateway(lab)
  const pinned = { [model]: pinOf(await gateway.describe(model)) }
  valueOf(await gateway.generate(ask('One')))
  valueOf(await openGateway(lab, { pinned }).generate(ask('Two')))
  valueOf(await openGateway(lab).generate(ask('One')))
  expect(server.requests.map(({ text }) => text)).toEqual(['One', 'Two'])
})

test('on a server that repacks, a model that is replaced between calls is still noticed', async () => {
  const server = await useFakeServer({ version: '0.40.0' })
  const gateway = openGateway(scratchLab())
  valueOf(await gateway.generate(ask('One')))
  server.settings.digest = 'other weights'
  await expect(gateway.generate(ask('Two'))).rejects.toThrow('has changed')
})

test('gemma4 on an Ollama before 0.20 is refused with the remedy, by setup and by a call', async () => {
  const server = await useFakeServer({ version: '0.19.5' })
  const advice = /needs Ollama 0\.20\.0 or later, and this is 0\.19\.5/
  await expect(obtainModel(server, 'gemma4:e2b', () => {})).rejects.toThrow(advice)
  await expect(openGateway(scratchLab()).generate(ask('Hi', { model: 'gemma4:e4b' }))).rejects.toThrow(advice)
})

test('qwen3-embedding gets an instruction before each query, and none before a persona', async () => {
  const server = await useFakeServer()
  const lab = scratchLab()
  await runSpec(lab, liveSpec({ models: { generator: model, embedder: 'qwen3-embedding:0.6b' } }))
  const texts = server.requests.flatMap((request) => request.texts)
  const instructed = texts.filter((text) => /^Instruct: .+\nQuery: /.test(text))
  expect(instructed).toHaveLength(2 * 2)
  expect(texts.length - instructed.length).toBeGreaterThanOrEqual(2 * 6)
})

test.each([
  ['0.31.1', '/api/generate'],
  ['0.31.2', '/api/chat'],
])("on Ollama %s, a thinking model's conversation with a schema goes to %s", async (version, path) => {
  const server = await useFakeServer({ version, capabilities: ['thinking'] })
  const messages = (['user', 'assistant', 'user'] as const).map((role) => ({ role, content: 'Hello' }))
  valueOf(await openGateway(scratchLab()).structured(ask('', { messages }), z.object({ fine: z.boolean() })))
  expect(server.requests.map((request) => request.path)).toEqual([path])
})

test('LM Studio is told not to think, and so answers in content', async () => {
  const thought = { choices: [{ message: { content: '', reasoning_content: 'Hmm.' }, finish_reason: 'length' }] }
  const { gateway } = await openAiLab({
    reply: () => 'The answer.',
    intercept: (path, body) =>
      path.endsWith('completions') && body.reasoning_effort !== 'none' ? { status: 200, json: thought } : undefined,
  })
  expect(valueOf(await gateway.generate(ask('Hi'))).text).toBe('The answer.')
})

test('a server that refuses reasoning_effort is asked without it, and its reasoning is no answer', async () => {
  const thought = { choices: [{ message: { content: null, reasoning_content: 'Hmm.' }, finish_reason: 'length' }] }
  const { gateway } = await openAiLab({
    intercept(path, body) {
      if (!path.endsWith('completions')) return undefined
      return body.reasoning_effort
        ? { status: 400, json: { error: { message: "reasoning_effort must be 'low', 'medium' or 'high'" } } }
        : { status: 200, json: thought }
    },
  })
  expect(await gateway.generate(ask('Hi'))).toMatchObject({
    cause: 'empty-reply',
    detail: expect.stringContaining('wrote reasoning and no answer'),
  })
})

test('a window that parallel requests have crowded is tried again, and stored as no overflow', async () => {
  let refusals = 2
  const { gateway } = await openAiLab({
    reply: () => 'Room now.',
    intercept: (path) =>
      path.endsWith('completions') && refusals-- > 0
        ? { status: 400, json: { error: 'Context size has been exceeded.' } }
        : undefined,
  })
  expect(valueOf(await gateway.generate(ask('Hi'))).text).toBe('Room now.')
})

test("a model of llama.cpp's router is the same whether it is loaded or not", async () => {
  const { server, lab, gateway } = await openAiLab({})
  server.settings.intercept = (path) => {
    const meta = server.requests.some(({ kind }) => kind === 'generate') ? { size: 5, n_params: 7 } : undefined
    return path === '/v1/models' ? { status: 200, json: { data: [{ id: model, meta }] } } : undefined
  }
  const { digest } = await gateway.describe(model)
  valueOf(await gateway.generate(ask('Hi')))
  expect((await openGateway(lab).describe(model)).digest).toBe(digest)
})

test.each([429, 503])('after %i with Retry-After, the server is left alone for that long', async (status) => {
  // It refuses until the time that it named, which is far beyond all the usual tries together.
  let readyAt: number | undefined
  const { gateway } = await openAiLab({
    reply: () => 'Ready.',
    intercept: (path) =>
      path.endsWith('completions') && Date.now() < (readyAt ??= Date.now() + 900)
        ? { status, json: { error: 'busy' }, headers: { 'retry-after': '1' } }
        : undefined,
  })
  expect(valueOf(await gateway.generate(ask('Hi'))).text).toBe('Ready.')
})
