import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { packageFolder } from '../../src-main/foundation/locations.ts'
import { dot } from '../../src-main/foundation/vectors.ts'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { createPersonaModel } from '../../src-main/models/create.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { isCloudOff, ollamaClient } from '../../src-main/models/ollama/client.ts'
import { ownOllama } from '../../src-main/models/ollama/local.ts'
import { freePort } from '../../src-main/models/ollama/start.ts'
import { ask, capital, embedding, valueOf } from '../models/calls.ts'
import { startTestOllama, type TestOllama } from '../support/ollama.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

let ollama: TestOllama
beforeAll(async () => {
  ollama = await startTestOllama()
})
afterAll(() => ollama.stop())

const model = tinyModels.generator
const gateway = () => openGateway(scratchLab(), { contextTokens: 256 })

test('the imported chat model answers, stops by itself, and has the window that the gateway reports', async () => {
  const reply = valueOf(
    await gateway().generate(ask('What is the capital of France? Answer with one word.', { model, temperature: 0 })),
  )
  expect(reply).toMatchObject({ text: expect.stringContaining('Paris'), finish: 'stop' })
  expect(await ollamaClient(ollama).ps()).toMatchObject({ models: [{ context_length: 256 }] })
  expect(await isCloudOff(ollama)).toBe(true)
})

test("the first token's probabilities favour the right label", async () => {
  const [paris, rome] = valueOf(await gateway().probabilities({ ...capital, model }))
  expect(paris).toBeGreaterThan(10 * rome)
  expect(paris + rome).toBeCloseTo(1, 9)
})

test('nothing is cut silently: a long prompt on either route, and a reply that meets the window’s end', async () => {
  const long = ask('word '.repeat(300), { model })
  expect(await gateway().generate(long)).toMatchObject({ cause: 'context-overflow' })
  expect(await gateway().structured(long, z.object({ a: z.string() }))).toMatchObject({ cause: 'context-overflow' })
  const nearlyFull = ask(`${'word '.repeat(200)}Write a long story.`, { model, maxTokens: 200 })
  expect(await gateway().structured(nearlyFull, z.array(z.int()).min(100))).toMatchObject({
    cause: 'context-overflow',
    detail: expect.stringContaining('and the reply'),
  })
})

test('a schema that would crash the runner gives a valid reply', async () => {
  const schema = z.object({ city: z.string().regex(/\d*/).max(5000), sure: z.enum(['yes', 'no']) })
  const call = ask('Name the capital of France as JSON, with "city" and "sure".', { model, temperature: 0 })
  expect(valueOf(await gateway().structured(call, schema)).city).toContain('Paris')
})

test('the imported embedder puts related sentences near each other, and takes any length', async () => {
  const texts = [
    'That is a happy person',
    'That is a very happy person',
    'Today is a sunny day',
    'a.b,c!'.repeat(150),
    '',
  ]
  const vectors = await gateway().embed(embedding(texts, { model: tinyModels.embedder }))
  expect(dot(vectors[0], vectors[1])).toBeGreaterThan(0.9)
  expect(dot(vectors[0], vectors[2])).toBeLessThan(0.4)
  expect(vectors.map((vector) => [vector.length, dot(vector, vector).toFixed(4)])).toEqual(
    texts.map(() => [384, '1.0000']),
  )
})

test('a persona model carries its system message', async () => {
  const name = `persona-test-${process.pid}`
  await createPersonaModel(scratchLab(), { name, from: model, system: 'Say "{{ .Prompt }}" briefly.' })
  onTestFinished(async () => void (await ollamaClient(ollama).delete({ model: name })))
  expect((await ollamaClient(ollama).show({ model: name })).system).toBe('Say "{{ .Prompt }}" briefly.')
})

function processes() {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' }).trim().split('\n')
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent, , ...args]) => ({ pid: Number(pid), parent: Number(parent), args: args.join(' ') }))
}

function descendants(root: number, all = processes()): ReturnType<typeof processes> {
  return all.filter(({ parent }) => parent === root).flatMap((child) => [child, ...descendants(child.pid, all)])
}

async function gone(family: ReturnType<typeof processes>) {
  const left = () => processes().filter(({ pid }) => family.some((member) => member.pid === pid))
  await vi.waitFor(() => expect(left()).toEqual([]), { timeout: 30_000, interval: 200 })
}

test('after SIGKILL, the server that we started and its runner are gone', async () => {
  const script = `
    const { openLab } = await import('./src-main/store/lab.ts')
    const { openGateway } = await import('./src-main/models/gateway.ts')
    await openGateway(openLab(process.argv[1])).embed(${JSON.stringify(embedding(['hello'], { model: tinyModels.embedder }))})
    console.log('answered')`
  const child = spawn(process.execPath, ['--input-type=module', '-e', script, scratchFolder()], {
    cwd: packageFolder,
    env: { ...process.env, OLLAMA_HOST: `127.0.0.1:${await freePort()}` },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  await once(child.stdout, 'data')
  const family = descendants(child.pid!)
  expect(family.some(({ args }) => args.includes('ollama runner'))).toBe(true)
  child.kill('SIGKILL')
  await gone(family)
})

test('our own server is started again when it dies, and stops with the lab', async () => {
  const lab = scratchLab()
  const others = descendants(process.pid).map(({ pid }) => pid)
  const ours = () =>
    descendants(process.pid).filter(({ pid, args }) => !others.includes(pid) && args.endsWith('ollama serve'))
  const first = (await ownOllama(lab))!
  const family = ours()
  process.kill(family[0].pid, 'SIGKILL')
  await gone(family)
  await vi.waitUntil(() => !first.isRunning(), { timeout: 30_000 })

  expect(await isCloudOff((await ownOllama(lab))!)).toBe(true)
  const second = ours()
  expect(second).toHaveLength(2)
  await lab.close()
  await gone(second)
})
