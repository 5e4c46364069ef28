import { expect, test, vi } from 'vitest'
import { dispatcher } from '../../src-main/api/dispatch.ts'
import { createRoutes } from '../../src-main/api/routes.ts'
import { generatedBank, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { likeServer, likeSpec } from '../support/likebench.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

function api() {
  const lab = scratchLab()
  const dispatch = dispatcher(createRoutes(lab))
  async function call(name: string, input: object = {}): Promise<ReturnType<typeof JSON.parse>> {
    const answer = await dispatch(name, input, 'researcher')
    if (!answer.ok) throw new Error(answer.fault.message)
    return answer.value
  }
  async function fault(name: string, input: object) {
    const answer = await dispatch(name, input, 'researcher')
    if (answer.ok) throw new Error(`${name} took the input.`)
    return answer.fault
  }
  return { lab, call, fault }
}

test('a spec’s problems come with their places, in a form’s words, and the message keeps the spec’s', async () => {
  const { fault } = api()
  const spec = {
    kind: 'duels',
    data: { file: 'any.csv', users: 0 },
    methods: ['naive', { name: 'double-ts', alpha: 'high' }],
    rounds: 5000,
    seeds: [1, 'x'],
  }
  const { fields, message } = await fault('specs.check', { spec })
  expect(fields).toEqual([
    { path: 'data.0.users', message: 'Give 1 or more.' },
    { path: 'methods.1.alpha', message: 'Expected a number, not "high".' },
    { path: 'rounds', message: 'Give 1,000 or less.' },
    { path: 'seeds.1', message: 'Expected a number, not "x".' },
  ])
  expect(message).toMatch(/^The spec has 4 problems:\n {2}data\[0\]\.users: Too small/)
  const ofUnion = await fault('specs.check', { spec: likeSpec({ cohort: { profiles: ['a', 7] } }) })
  expect(ofUnion.fields).toEqual([{ path: 'cohort.profiles.1', message: 'Expected text, not 7.' }])
})

test('what the cohort or the window rules out stands at its field, and a file’s own faults at none', async () => {
  await useFakeServer(likeServer)
  const { fault } = api()
  const places = async (changes: object) =>
    (await fault('runs.plan', { spec: likeSpec(changes), pilot: false })).fields?.map(({ path }) => path)
  expect(await places({ cohort: { profiles: 5000 } })).toEqual(['cohort.profiles'])
  expect(await places({ cohort: { profiles: ['nobody'] } })).toEqual(['cohort.profiles'])
  expect(await places({ sessions: 99 })).toEqual(['sessions'])
  expect(await places({ contextTokens: 512 })).toEqual(['contextTokens'])
  const file = writeJson(scratchFolder(), 'cohort.json', { seed: -1, profiles: [] })
  expect(await places({ cohort: { file } })).toBeUndefined()
})

test('a run’s spec comes back for editing as it was written, with nothing automatic spelled out', async () => {
  await useFakeServer(likeServer)
  const { lab, call } = api()
  const again = async (spec: object) => call('specs.ofRun', { id: (await runSpec(lab, spec)).id })
  const likebench = {
    kind: 'likebench',
    cohort: { profiles: 1, detail: 'brief' },
    sessions: 1,
    turns: 1,
    assistants: [
      { model: 'first-model' },
      { model: 'first-model', mode: 'informed' },
      { model: 'second-model', label: 'mine' },
    ],
    models: { user: 'user-model' },
    memory: false,
    judgeCheckPairs: 0,
  }
  const { id } = await runSpec(lab, likebench)
  expect(await call('specs.ofRun', { id })).toEqual(likebench)
  const rescore = { kind: 'likebench', rescore: id, models: { judge: 'judge-model' }, seed: 1, judgeCheckPairs: 0 }
  expect(await again(rescore)).toEqual(rescore)
  const duels = {
    kind: 'duels',
    data: [{ bank: writeJson(scratchFolder(), 'bank.json', generatedBank({ users: 1, queries: 1 })) }],
    methods: [{ name: 'knockout' }, { name: 'double-ts', options: { alpha: 2 } }],
    rounds: 1,
    judging: 'probabilities',
  }
  expect(await again(duels)).toEqual(duels)
})

test('each change to the server list leaves the rest as it now stands', async () => {
  const { call, fault } = api()
  const [first, second] = ['http://127.0.0.1:8001', 'http://127.0.0.1:8002']
  await call('models.addServer', { url: first })
  await call('models.useLocalOllama', { localOllama: false })
  await call('models.addServer', { url: second, parallel: 3 })
  expect((await fault('models.addServer', { url: '127.0.0.1:8001' })).fields).toEqual([
    { path: 'url', message: `${first} is listed already.` },
  ])
  await call('models.removeServer', { url: first })
  expect(await call('models.servers')).toMatchObject({ localOllama: false, servers: [{ url: second, parallel: 3 }] })
})

test('dismissing an earlier cohort’s result leaves the one that is being written', async () => {
  const gate = { open: Promise.resolve() }
  await useFakeServer({ reply: () => gate.open.then(() => undefined) })
  const { call } = api()
  const request = { model: fakeModels.generator, profiles: 1, sessions: 1 }
  const earlier = await call('cohorts.generate', request)
  await vi.waitUntil(async () => (await call('cohorts.generation')).status === 'finished', { timeout: 60_000 })
  const held = Promise.withResolvers<void>()
  gate.open = held.promise
  const { id } = await call('cohorts.generate', { ...request, seed: 2 })
  expect(await call('cohorts.stop', { id: earlier.id })).toMatchObject({ id, status: 'running' })
  expect(await call('cohorts.stop', { id })).toEqual({ status: 'idle' })
  held.resolve()
})
