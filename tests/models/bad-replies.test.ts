import { writeFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { InputError, Interruption } from '../../src-main/foundation/errors.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { RefusedText } from '../../src-main/models/refused-text.ts'
import { serverListFile } from '../../src-main/models/server-list.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { refusing } from '../support/fake-server.ts'
import { scratchLab } from '../support/scratch.ts'
import { ask, embedding, valueOf } from './calls.ts'

const count = (lab, table) => lab.db.prepare(`SELECT count(*) FROM ${table}`).pluck().get()
const answering = (route, json) => (path) => (path === route ? { status: 200, json } : undefined)

test.each([400, 500])('a prompt that always gets %i fails alone, in the server’s words', async (status) => {
  await useFakeServer({ intercept: refusing(/poison/, status) })
  const gateway = openGateway(scratchLab())
  const outcomes = await Promise.all(
    ['tea', 'poison', 'more poison', 'cake'].map((text) => gateway.generate(ask(text))),
  )
  const refused = { cause: 'refused', detail: `status ${status}, {"error":"cannot read that"}` }
  expect(outcomes).toMatchObject([{ status: 'ok' }, refused, refused, { status: 'ok' }])
})

test('a server that refuses every prompt stops the work, and no failure is stored', async () => {
  await useFakeServer({ intercept: refusing(/messages/, 400) })
  const lab = scratchLab()
  await expect(openGateway(lab).generate(ask('tea'))).rejects.toThrow(InputError)
  expect(count(lab, 'calls')).toBe(0)
})

test.each([400, 500])('a text that always gets %i does not cost the rest of its batch', async (status) => {
  await useFakeServer({ intercept: refusing(/poison/, status) })
  const gateway = openGateway(scratchLab())
  const outcomes = await Promise.allSettled(['tea', 'poison', 'cake'].map((text) => gateway.embed(embedding([text]))))
  expect(outcomes).toMatchObject([
    { value: { length: 1 } },
    { reason: expect.any(RefusedText) },
    { value: { length: 1 } },
  ])
})

test('vectors of another length than the stored ones are refused, also by a later gateway', async () => {
  const server = await useFakeServer({ dimensions: 64 })
  const lab = scratchLab()
  const gateway = openGateway(lab)
  await gateway.embed(embedding(['tea']))
  server.settings.dimensions = 32
  for (const each of [gateway, openGateway(lab)])
    await expect(each.embed(embedding(['cake']))).rejects.toThrow(/vectors of 32 numbers.* have 64/)
  expect(count(lab, 'embeddings')).toBe(1)
  server.settings.dimensions = 64
  expect((await gateway.embed(embedding(['cake'])))[0]).toHaveLength(64)
})

test.each([1e200, 1e-200])('a vector of %d is refused before it is stored', async (value) => {
  await useFakeServer({ intercept: answering('/api/embed', { embeddings: [[value, 0]] }) })
  const lab = scratchLab()
  await expect(openGateway(lab).embed(embedding(['tea']))).rejects.toThrow(Interruption)
  expect([count(lab, 'embeddings'), count(lab, 'calls')]).toEqual([0, 0])
})

test.each([
  ['half of a prompt', 'We drank green tea today. '.repeat(200), 600, 'context-overflow'],
  ['all of it', 'We drank green tea today. '.repeat(200), 1200, undefined],
  ['a long rule as few tokens', `Title ${'-'.repeat(6000)}`, 100, undefined],
  ['Hindi at one token a word', 'प्रधानमंत्री '.repeat(300), 300, undefined],
  ['without counting', 'We drank green tea today. '.repeat(200), 0, undefined],
])('a server that reads %s', async (_, text, tokens, cause) => {
  const json = { message: { content: 'Fine.' }, done: true, prompt_eval_count: tokens, eval_count: 2 }
  await useFakeServer({ intercept: answering('/api/chat', json) })
  expect(await openGateway(scratchLab()).generate(ask(text))).toMatchObject(cause ? { cause } : { status: 'ok' })
})

test('a text that an embedder cuts silently is embedded in pieces that it reads whole', async () => {
  await useFakeServer({
    intercept(path, { input }) {
      if (path !== '/api/embed') return undefined
      const read = input.map((text) => text.split(' ').slice(0, 100))
      const embeddings = read.map((words) => ['apple', 'zebra'].map((word) => words.filter((w) => w === word).length))
      return { status: 200, json: { embeddings, prompt_eval_count: read.flat().length } }
    },
  })
  const [vector] = await openGateway(scratchLab()).embed(embedding(['apple '.repeat(200) + 'zebra '.repeat(200)]))
  expect(vector[1]).toBeCloseTo(Math.SQRT1_2, 1)
})

test('a listed server that never answers is named, and no call waits for it', async () => {
  const [silent, well] = [await useFakeServer({ silent: true }), await useFakeServer({ reply: () => 'Fine.' })]
  // Longer than any test may take.
  vi.stubEnv('PERSONA_LAB_DEADLINE_SECONDS', '10000')
  const lab = scratchLab()
  const servers = [{ url: silent.url }, { url: well.url }]
  writeFileSync(serverListFile(lab.folder), JSON.stringify({ localOllama: false, servers }))
  const gateway = openGateway(lab)
  const replies = await Promise.all(['a', 'b', 'c'].map((text) => gateway.generate(ask(text))))
  expect(replies.map((reply) => valueOf(reply).text)).toEqual(['Fine.', 'Fine.', 'Fine.'])
  expect(gateway.warnings()).toEqual([expect.stringContaining(`${silent.url} accepts connections and does not answer`)])
})
