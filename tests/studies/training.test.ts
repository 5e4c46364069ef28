import { expect, test, vi } from 'vitest'
import { killAll, processesMarked } from '../support/processes.ts'
import { scratchFolder } from '../support/scratch.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { filesHolding, marker, passphrase, settled, startEngine } from '../support/studies.ts'

test('a person’s network trains in another process, whose crash loses nothing, and their text is in no file', async () => {
  await useFakeServer()
  const folder = scratchFolder()
  vi.stubEnv('TEST_MARK', folder)
  const { lab, call } = startEngine(folder)
  const { generator, embedder } = fakeModels
  await call('personal.create', {
    passphrase,
    method: 'id-tap',
    models: { generator, embedder },
    personas: { count: 5 },
  })
  await call('personal.ask', { request: `Explain ${marker}.`, rounds: 2 })
  expect((await settled(call)).scene).toMatchObject({ stage: 'pair', round: 0 })
  await call('personal.choose', { query: 0, round: 0, choice: 'left' })
  const { scene } = await settled(call)
  expect(scene).toMatchObject({ stage: 'pair', round: 1 })

  expect(processesMarked(folder)).toHaveLength(1)
  killAll(processesMarked(folder))
  await expect.poll(async () => (await settled(call)).scene.stage, { timeout: 60_000 }).toBe('problem')
  await call('personal.retry')
  expect((await settled(call)).scene).toEqual(scene)
  await lab.close()
  expect([processesMarked(folder), filesHolding(folder, marker)]).toEqual([[], []])
})
