import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import path from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { ollamaClient } from '../../src-main/models/ollama/client.ts'
import { engineOn } from '../studies/fixture.ts'
import { startTestOllama, type TestOllama } from '../support/ollama.ts'
import { scratchFolder } from '../support/scratch.ts'
import { ask, passphrase, settled } from '../support/studies.ts'

let ollama: TestOllama
beforeAll(async () => void (ollama = await startTestOllama()))
afterAll(() => ollama.stop())

test('a personal model is created, updated and removed, and a model of anyone else is left alone', async () => {
  const client = ollamaClient(ollama)
  const name = `personal-test-${process.pid}`
  const isListed = async () => (await client.list()).models.some((model) => model.name === `${name}:latest`)
  onTestFinished(async () => void ((await isListed()) && (await client.delete({ model: name }))))
  const isOnDisk = (system: string) =>
    existsSync(path.join(ollama.modelsFolder, 'blobs', `sha256-${createHash('sha256').update(system).digest('hex')}`))

  const { call } = engineOn(scratchFolder())
  const { generator, embedder } = tinyModels
  await expect(call('personal.create', { passphrase, models: { generator: embedder, embedder } })).rejects.toThrow(
    'only embeds text',
  )
  const settings = { method: 'knockout', personas: { count: 2 }, replyTokens: 4, lookAhead: false }
  await call('personal.create', { passphrase, models: { generator, embedder }, ...settings })
  await ask(call, 'What is rain?', 1, () => 'left')
  const first = await call('personal.export')
  await call('personal.createModel', { name })
  expect((await client.show({ model: name })).system).toBe(first.system)
  expect(isOnDisk(first.system)).toBe(true)

  // Sides are random, so the left reply is soon the other persona's.
  const { winner } = await settled(call)
  while ((await settled(call)).winner === winner) await ask(call, 'What is rain?', 1, () => 'left')
  const second = await call('personal.export')
  expect((await call('personal.winners'))[0].models).toEqual([{ name, current: false }])
  await call('personal.updateModel', { name })
  expect((await client.show({ model: name })).system).toBe(second.system)
  expect((await call('personal.winners'))[0].models).toEqual([{ name, current: true }])
  expect([isOnDisk(first.system), isOnDisk(second.system)]).toEqual([false, true])

  await expect(call('personal.removeModel', { name: `${name}-other` })).rejects.toThrow('not created from your data')
  expect(await call('personal.removeModel', { name })).toEqual({ removed: true })
  expect([await isListed(), isOnDisk(second.system)]).toEqual([false, false])

  await call('personal.createModel', { name })
  await client.create({ model: name, from: generator, system: 'Another use of the name.' })
  await expect(call('personal.updateModel', { name })).rejects.toThrow('left as it is')
  expect(await call('personal.removeModel', { name })).toEqual({ removed: false })
  expect((await client.show({ model: name })).system).toBe('Another use of the name.')
})
