import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { InputError } from '../../src-main/foundation/errors.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { isLoopback, serverUrl } from '../../src-main/models/hosts.ts'
import { usersOllamaUrl } from '../../src-main/models/ollama/local.ts'
import { readServerList, serverListFile } from '../../src-main/models/server-list.ts'
import { remoteHosts } from '../../src-main/models/status.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchLab } from '../support/scratch.ts'
import { ask, embedding, valueOf } from './calls.ts'

function labWith(...servers: object[]) {
  const lab = scratchLab()
  writeFileSync(serverListFile(lab.folder), JSON.stringify({ localOllama: false, servers }))
  return lab
}

const work = (lab: ReturnType<typeof labWith>, count = 40) => {
  const gateway = openGateway(lab)
  const texts = Array.from({ length: count }, (_, index) => `question ${index} about tea`)
  return Promise.all(texts.map(async (text) => valueOf(await gateway.generate(ask(text))).text))
}

/** Holds every reply back until `count` requests are being worked on at once. */
function barrier(count: number) {
  const { promise, resolve } = Promise.withResolvers<undefined>()
  return () => {
    if (--count === 0) resolve(undefined)
    return promise
  }
}

test.each(['ollama', 'openai'])(
  'two %s servers work at once, each within its limit over all gateways',
  async (provider) => {
    const reply = barrier(5)
    const [a, b] = [await useFakeServer({ reply, slots: 9 }), await useFakeServer({ reply, slots: 9 })]
    const lab = labWith({ url: a.url, provider, parallel: 2 }, { url: b.url, provider, parallel: 3 })
    const other = openGateway(lab)
    await Promise.all([work(lab, 20), ...[1, 2, 3, 4].map((seed) => other.generate(ask('Hi', { seed })))])
    expect([a.peakLoad(), b.peakLoad()]).toEqual([2, 3])
    expect(a.requests.length + b.requests.length).toBe(24)
    expect(await other.parallelism(fakeModels.generator)).toBe(5)
  },
)

test.each(['ollama', 'openai'])('killing one of two %s servers in the middle loses nothing', async (provider) => {
  const alone = await useFakeServer()
  const expected = await work(labWith({ url: alone.url, provider }))
  const hasDied = () => dying.requests.some(({ fault }) => fault)
  const dying = await useFakeServer()
  const surviving = await useFakeServer({
    reply: () => vi.waitUntil(hasDied, { timeout: 60_000 }).then(() => undefined),
  })
  dying.inject('stop', { after: 5 })
  const lab = labWith(...[dying, surviving].map(({ url }) => ({ url, provider, parallel: 1 })))
  expect(await work(lab)).toEqual(expected)
  expect(surviving.requests).toHaveLength(35)
  expect(lab.db.prepare('SELECT count(*) FROM calls WHERE server = ?').pluck().get(dying.url)).toBe(5)
})

test('a server that was down at the start takes over once it is up', async () => {
  const [first, late] = [await useFakeServer(), await useFakeServer()]
  await late.stop()
  const gateway = openGateway(labWith({ url: late.url }, { url: first.url }))
  await gateway.generate(ask('one'))
  await Promise.all([first.stop(), late.heal()])
  await gateway.generate(ask('two'))
  expect([first, late].map(({ requests }) => requests.map(({ text }) => text))).toEqual([['one'], ['two']])
})

test('a server with other weights under the same name gets no calls', async () => {
  const [a, b] = [await useFakeServer(), await useFakeServer({ digest: 'other' })]
  await work(labWith({ url: a.url }, { url: b.url }), 6)
  expect([a.requests.length, b.requests.length]).toEqual([6, 0])
})

test('servers join if they can give the first one’s window', async () => {
  const servers = []
  for (const contextTokens of [1024, 2048, 512]) servers.push({ url: (await useFakeServer({ contextTokens })).url })
  const gateway = openGateway(labWith(...servers))
  expect(await gateway.describe(fakeModels.generator)).toMatchObject({ contextTokens: 1024 })
  expect(await gateway.parallelism(fakeModels.generator)).toBe(2)
})

test('an OpenAI-compatible server gives text, structured replies and embeddings, with a key from the environment', async () => {
  const server = await useFakeServer({ apiKey: 'test-key', contextTokens: 1000 })
  const lab = labWith({ url: `${server.url}/v1/`, provider: 'OpenAI', apiKeyVariable: 'TEST_SERVER_KEY' })
  vi.stubEnv('TEST_SERVER_KEY', '')
  await expect(openGateway(lab).generate(ask('Hi'))).rejects.toThrow(/Set that variable/)
  vi.stubEnv('TEST_SERVER_KEY', 'wrong')
  await expect(openGateway(lab).generate(ask('Hi'))).rejects.toThrow(/status 401/)
  vi.stubEnv('TEST_SERVER_KEY', 'test-key')
  const gateway = openGateway(lab)
  expect(await gateway.describe(fakeModels.generator)).toMatchObject({ contextTokens: 1000, embeds: false })
  expect(valueOf(await gateway.structured(ask('Hi'), z.object({ pick: z.literal('A') })))).toEqual({ pick: 'A' })
  expect(await gateway.embed(embedding(['a', 'b']))).toHaveLength(2)
  expect(await gateway.generate(ask('word '.repeat(1000)))).toMatchObject({ cause: 'context-overflow' })
  expect(JSON.stringify(lab.db.prepare('SELECT * FROM calls').all())).not.toContain('test-key')
})

test('a redirect is not followed', async () => {
  const elsewhere = await useFakeServer()
  const redirecting = createServer((request, response) =>
    response.writeHead(307, { location: elsewhere.url + request.url }).end(),
  )
  await once(redirecting.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void redirecting.close())
  const lab = labWith({ url: `127.0.0.1:${(redirecting.address() as AddressInfo).port}` })
  await expect(openGateway(lab).generate(ask('Secret'))).rejects.toThrow(/status 307/)
  expect(elsewhere.requests).toEqual([])
})

test('an OLLAMA_HOST beyond loopback is refused until it is listed, and is then shown', () => {
  vi.stubEnv('OLLAMA_HOST', 'gpu.invalid')
  onTestFinished(() => void vi.unstubAllEnvs())
  expect(() => usersOllamaUrl(labWith())).toThrow(/not loopback.*servers\.yaml/)
  const lab = labWith({ url: 'gpu.invalid' }, { url: 'localhost:8080' })
  expect(usersOllamaUrl(lab)).toBe('http://gpu.invalid:11434')
  expect(remoteHosts(lab)).toEqual(['http://gpu.invalid:11434'])
})

test.each([
  ['', 'http://127.0.0.1:11434'],
  ['localhost', 'http://localhost:11434'],
  ['http://localhost', 'http://localhost'],
  ['localhost:80', 'http://localhost'],
  [':8000', 'http://127.0.0.1:8000'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  [' "0.0.0.0:9000" ', 'http://127.0.0.1:9000'],
  ['::1', 'http://[::1]:11434'],
  ['[::]:9000', 'http://[::1]:9000'],
  ['HTTPS://Gpu.invalid/ollama/', 'https://gpu.invalid/ollama'],
  ['ftp://localhost', undefined],
  ['localhost:port', undefined],
  ['http://localhost@gpu.invalid', undefined],
])('the address "%s" is read as %s', (address, url) => {
  expect(serverUrl(address)).toBe(url)
})

test('only real loopback addresses count as loopback', () => {
  const hosts = ['127.0.0.1', '127.9.9.9', 'localhost', '[::1]', '127.0.0.1.invalid', 'localhost.invalid', '192.0.2.1']
  expect(hosts.filter((host) => isLoopback(`http://${host}`))).toEqual(hosts.slice(0, 4))
})

test.each([
  ['servers:\n  - url: localhost\n    paralel: 2', /servers\[0\].*paralel/],
  ['servers:\n  - url: not an address', /servers\[0\]\.url.*no server address/],
  ['servers:\n  - url: localhost\n  - url: http://localhost:11434/', /listed twice/],
  ['servers: [', /is not valid YAML.*line 1/],
])('a faulty server list names the file and the field', (text, message) => {
  const { folder } = scratchLab()
  writeFileSync(serverListFile(folder), text)
  expect(() => readServerList(folder)).toThrow(InputError)
  expect(() => readServerList(folder)).toThrow(new RegExp(`servers\\.yaml.*${message.source}`))
})
