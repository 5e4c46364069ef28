import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test, vi } from 'vitest'
import { dispatcher } from '../../src-main/api/dispatch.ts'
import { modelRoutes } from '../../src-main/api/models.ts'
import { modelsStatus } from '../../src-main/models/status.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchLab } from '../support/scratch.ts'

function api() {
  const lab = scratchLab()
  const dispatch = dispatcher(modelRoutes(lab))
  async function call(name: string, input: object = {}): Promise<ReturnType<typeof JSON.parse>> {
    const answer = await dispatch(name, input, 'researcher')
    if (!answer.ok) throw new Error(answer.fault.message)
    return answer.value
  }
  const ended = () => vi.waitUntil(async () => (await call('models.jobs'))[0].status !== 'running', { timeout: 60_000 })
  return { lab, call, ended }
}

test('status tells which servers answer and which hold each model, and gets nothing', async () => {
  const models = ['chat', 'my-embedder', 'far']
  const [down, listed] = [await useFakeServer(), await useFakeServer({ models: ['chat'] })]
  const local = await useFakeServer({ models: [...models], remote: ['far'] })
  await down.stop()
  const { lab, call } = api()
  await call('models.saveServers', { servers: [{ url: down.url }, { url: listed.url }] })
  const status = await modelsStatus(lab)
  expect(status.servers).toMatchObject([
    { name: down.url, problem: expect.stringContaining('not running') },
    { name: listed.url, origin: 'listed', problem: null, remote: false },
    { name: local.url, origin: 'running', version: '0.24.0', cloudOff: false },
  ])
  expect(status.models).toMatchObject([
    { name: 'chat', embeds: false, servers: [listed.url, local.url] },
    { name: 'far', cloud: true },
    { name: 'my-embedder', embeds: true },
  ])
  expect(status.tiny.missing).toEqual(['smollm2-135m', 'all-minilm-l6'])
  expect(local.settings.models).toEqual(models)
})

test('a saved server list comes back as it will be used, and a faulty one changes nothing', async () => {
  const { call } = api()
  await call('models.saveServers', { localOllama: false, servers: [{ url: 'gpu.invalid:8000', provider: 'openai' }] })
  await expect(call('models.saveServers', { servers: [{ url: '' }] })).rejects.toThrow(/no server address/)
  expect(await call('models.servers')).toMatchObject({
    localOllama: false,
    servers: [{ url: 'http://gpu.invalid:8000' }],
  })
  expect(await call('models.remoteHosts')).toEqual(['http://gpu.invalid:8000'])
})

test('set-up runs in the background, and pulls only the default models that are missing', async () => {
  await useFakeServer({ models: ['gemma4:e4b'] })
  const { call, ended } = api()
  expect(await call('models.setup', { backend: false })).toMatchObject({ status: 'running' })
  await ended()
  const [job] = await call('models.jobs')
  expect(job).toMatchObject({
    status: 'finished',
    result: { models: [{ how: 'pulled' }, { how: 'present' }, { how: 'pulled' }] },
  })
})

test('a download that hangs can be cancelled', async () => {
  await useFakeServer({ models: [] })
  const hub = createServer()
  await once(hub.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void hub.close())
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${(hub.address() as AddressInfo).port}`)
  const { call, ended } = api()
  const asked = once(hub, 'request')
  const { id } = await call('models.setup', { tiny: true, backend: false })
  await asked
  await call('models.cancel', { id })
  await ended()
  expect(await call('models.jobs')).toMatchObject([{ id, status: 'cancelled', error: null }])
})
