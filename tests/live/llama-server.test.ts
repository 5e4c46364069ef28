import { beforeAll, expect, test } from 'vitest'
import { z } from 'zod'
import { dot } from '../../src-main/foundation/vectors.ts'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { writeServerList } from '../../src-main/models/server-list.ts'
import { ask, capital, embedding, valueOf } from '../models/calls.ts'
import { installLlamaServer, startLlamaServer } from '../support/llama-server.ts'
import { startTestOllama } from '../support/ollama.ts'
import { scratchLab } from '../support/scratch.ts'

let modelsFolder: string
beforeAll(async () => {
  const ollama = await startTestOllama()
  modelsFolder = ollama.modelsFolder
  await ollama.stop()
  await installLlamaServer()
})

const model = tinyModels.generator

function labWith(servers: { url: string }[]) {
  const lab = scratchLab()
  writeServerList(lab.folder, {
    localOllama: false,
    servers: servers.map(({ url }) => ({ url, provider: 'openai', parallel: 1 })),
  })
  return lab
}

test('two llama.cpp servers share the calls, and one finishes them when the other is killed', async () => {
  const servers = await Promise.all([0, 1].map(() => startLlamaServer(modelsFolder, model)))
  const lab = labWith(servers)
  const gateway = openGateway(lab)
  const question = (seed: number) =>
    ask('What is the capital of France?', { model, seed, temperature: 0, maxTokens: 10 })
  expect(await gateway.describe(model)).toMatchObject({ contextTokens: 512, embeds: false })
  await Promise.all([1, 2].map((seed) => gateway.generate(question(seed))))
  expect(lab.db.prepare('SELECT DISTINCT server FROM calls').pluck().all().sort()).toEqual(
    servers.map(({ url }) => url).sort(),
  )

  const calls = [3, 4, 5, 6, 7, 8].map((seed) => gateway.generate(question(seed)))
  await Promise.race(calls)
  servers[0].kill()
  for (const outcome of await Promise.all(calls)) expect(valueOf(outcome).text).toContain('Paris')

  const pieces: string[] = []
  const streamed = valueOf(await gateway.chat({ ...question(9), onText: (piece) => pieces.push(piece) }))
  expect(streamed).toMatchObject({ text: expect.stringContaining('Paris'), replyTokens: expect.any(Number) })
  expect(pieces.length).toBeGreaterThan(1)

  const schema = z.object({ stars: z.int().min(1).max(5) })
  expect((await gateway.structured(ask('Rate tea as JSON.', { model }), schema)).status).toBe('ok')
  const [paris, rome] = valueOf(await gateway.probabilities({ ...capital, model }))
  expect(paris).toBeGreaterThan(10 * rome)
  expect(await gateway.generate(ask('word '.repeat(600), { model }))).toMatchObject({ cause: 'context-overflow' })
})

test('llama.cpp embeds, also a text longer than its window', async () => {
  const server = await startLlamaServer(modelsFolder, tinyModels.embedder, ['--embeddings'])
  const texts = ['That is a happy person', 'That is a very happy person', 'Today is a sunny day', 'a.b,c!'.repeat(150)]
  const [person, similar, other, long] = await openGateway(labWith([server])).embed(
    embedding(texts, { model: tinyModels.embedder }),
  )
  expect(dot(person, similar)).toBeGreaterThan(0.9)
  expect(dot(person, other)).toBeLessThan(0.4)
  expect(dot(long, long)).toBeCloseTo(1, 5)
})
