import { expect, test } from 'vitest'
import { saveHandover } from '../../src-main/store/studies.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchFolder } from '../support/scratch.ts'
import { nextView, passphrase, settled, smallDesign, takePart, type Call } from '../support/studies.ts'
import { engineOn, openStudy, telltale } from './fixture.ts'

const choice = { query: 0, round: 0, choice: 'left' }
const releasedActions = Object.entries({
  'participant.consent': {},
  'participant.write': { text: 'Not mine.' },
  'participant.choose': choice,
  'participant.retry': {},
  'participant.answer': { answers: [] },
  'participant.withdraw': {},
})

/** Hands over to someone, and calls as their window does. */
async function windowFor(call: Call, study: string) {
  await call('studies.seat', { study })
  const { code } = await call('participant.identify')
  const named: Call = (name, input = {}) => call(name, { ...(input as object), code })
  return { code, named }
}

test('every action that names an earlier participant is refused, before and after the next one consents', async () => {
  const { call, study } = await openStudy()
  const first = await windowFor(call, study)
  await first.named('participant.consent')
  await first.named('participant.withdraw')
  const second = await windowFor(call, study)
  for (const roster of [[], [{ code: second.code }]]) {
    for (const [name, input] of [...releasedActions, ['participant.saveDraft', { writing: 'Not mine.' }] as const])
      await expect(first.named(name, input)).rejects.toThrow('no longer the current one')
    expect(await first.named('participant.view')).toEqual({ stage: 'ended' })
    expect(await call('studies.get', { study })).toMatchObject({ roster, receipts: [{ code: first.code }] })
    await second.named('participant.consent')
    expect(await nextView(second.named)).toMatchObject({ code: second.code, query: 0, round: 0 })
  }
})

test('a request that names nobody is refused for a window’s participant whom its sender was never shown', async () => {
  const { call, study } = await openStudy()
  await takePart(call, study, { choices: 0 })
  const { code, named } = await windowFor(call, study)
  await named('participant.consent')
  for (const [name, input] of releasedActions) await expect(call(name, input)).rejects.toThrow('names nobody')
  expect(await nextView(call)).toMatchObject({ code, round: 0 })
  await call('participant.choose', choice)
  expect(await nextView(named)).toMatchObject({ code, round: 1 })
})

test('the window of someone marked as abandoned ends, since their place has gone to another', async () => {
  const { call, study } = await openStudy()
  const { code } = await takePart(call, study, { choices: 0 })
  await call('studies.abandon', { study, code })
  await expect(call('participant.choose', { ...choice, code })).rejects.toThrow('marked as abandoned')
  expect(await call('participant.view', { code })).toEqual({ stage: 'ended' })
})

test('a vault left open is not used for someone to whom another process has handed over', async () => {
  const { call, folder, study } = await openStudy()
  const first = await takePart(call, study, { choices: 0 })
  const other = engineOn(folder)
  await other.call('studies.unlock', { study, passphrase })
  const { code, named } = await windowFor(other.call, study)
  await named('participant.consent')
  expect(await nextView(() => call('participant.view', { code }))).toMatchObject({ code })
  await call('participant.choose', { ...choice, code })
  await nextView(call)
  expect((await call('studies.record', { study, code })).pairs).toHaveLength(1)
  expect((await call('studies.record', { study, code: first.code })).pairs).toEqual([])
})

test('a hand-over stored with no code gets one, and consent is to the text that was read', async () => {
  const { call, lab, study } = await openStudy()
  saveHandover(lab.db, { study, role: 'pilot', code: null })
  const { code, enrolled } = await call('participant.identify')
  expect(enrolled).toBe(false)
  const { text } = await call('participant.view', { code })
  await call('studies.revise', { study, name: 'Tastes', design: smallDesign({ consent: 'We publish it all.' }) })
  await expect(call('participant.consent', { code, text })).rejects.toThrow('consent text has changed')
  await call('participant.consent', { code, text: 'We publish it all.' })
  expect((await call('studies.get', { study })).roster).toMatchObject([{ code, role: 'pilot' }])
})

test('an edit of an older revision is refused, and a stale Stop leaves a later job running', async () => {
  const hold = Promise.withResolvers<undefined>()
  const { call, study } = await openStudy({}, { reply: () => hold.promise })
  const { revision } = await call('studies.get', { study })
  await call('studies.revise', { study, revision, name: 'Tastes', design: smallDesign({ rounds: 3 }) })
  const rehearsal = { study, profile: (await call('studies.profiles'))[0].id }
  await call('studies.rehearse', rehearsal)
  const job = (await call('studies.get', { study })).job.id
  await call('studies.stop', { study, job })
  await call('studies.rehearse', rehearsal)

  await call('studies.stop', { study, job })
  await expect(call('studies.revise', { study, revision, name: 'Older', design: smallDesign() })).rejects.toThrow(
    'changed elsewhere',
  )
  expect(await call('studies.get', { study })).toMatchObject({
    name: 'Tastes',
    versions: [{ design: { rounds: 3 } }],
    job: { status: 'running' },
  })
  hold.resolve(undefined)
})

test('a personal window cannot act on a later request, nor on data that replaced its own', async () => {
  await useFakeServer({ reply: telltale })
  const { call } = engineOn(scratchFolder())
  const settings = { passphrase, models: { generator: fakeModels.generator, embedder: fakeModels.embedder } }
  await call('personal.create', settings)
  await call('personal.ask', { request: 'Given up', rounds: 2 })
  const { vault, scene } = await settled(call)
  const shown = { request: scene.request, left: scene.left, right: scene.right }
  await call('personal.cancel', { vault, request: 'Given up' })
  await call('personal.ask', { vault, request: 'Wanted', rounds: 2 })
  await settled(call)
  await expect(call('personal.choose', { vault, shown, ...choice })).rejects.toThrow('not stored')
  await expect(call('personal.cancel', { vault, request: 'Given up' })).rejects.toThrow('nothing was cancelled')
  expect((await settled(call)).scene).toMatchObject({ request: 'Wanted', query: 0, round: 0 })

  await call('personal.erase', { vault })
  await call('personal.create', settings)
  const actions = {
    'personal.erase': {},
    'personal.ask': { request: 'Not mine.', rounds: 1 },
    'personal.saveDraft': { text: 'Not mine.' },
    'personal.draft': {},
    'personal.export': {},
    'personal.changeModels': { models: { generator: fakeModels.judge } },
  }
  for (const [name, input] of Object.entries(actions))
    await expect(call(name, { vault, ...input })).rejects.toThrow('erased or replaced')
  expect(await settled(call)).toMatchObject({ state: 'open', open: null, model: fakeModels.generator })
})
