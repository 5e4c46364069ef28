import { expect, test, vi } from 'vitest'
import { dispatcher } from '../../src-main/api/dispatch.ts'
import { isSeatTaken } from '../../src-main/api/seat.ts'
import { studyRoutes } from '../../src-main/api/studies.ts'
import { readPassphrase } from '../../src-main/cli/passphrase.ts'
import { fakeModels } from '../support/fake-server.ts'
import { nextView, passphrase, smallDesign, takePart } from '../support/studies.ts'
import { openStudy } from './fixture.ts'

test('handing over locks everything else, and a new engine knows that the seat is taken', async () => {
  const { call, lab, study } = await openStudy()
  const { id: other } = await call('studies.create', { name: 'Other', design: smallDesign(), passphrase })
  await call('personal.create', {
    passphrase,
    models: { generator: fakeModels.generator, embedder: fakeModels.embedder },
  })
  const restarted = dispatcher(studyRoutes(lab))
  expect(await isSeatTaken(restarted)).toBe(false)
  await call('studies.seat', { study })
  expect(await isSeatTaken(restarted)).toBe(true)
  expect((await call('studies.get', { study: other })).unlocked).toBe(false)
  expect(await call('personal.view')).toEqual({ state: 'locked' })
  await call('participant.leave', { passphrase })
  expect(await isSeatTaken(restarted)).toBe(false)
})

test.each([
  [
    'a prompt that overflows',
    { prompts: ['語 '.repeat(990), 'Short'], replyTokens: 1024 },
    { contextTokens: 1024 },
    'do not fit',
  ],
  ['a model that writes nothing', {}, { reply: () => '' }, 'none was shown'],
])('%s stops the session unfinished, and the researcher is told', async (_, design, settings, cause) => {
  const { call, study } = await openStudy(design, settings)
  expect((await takePart(call, study)).views.at(-1).stage).toBe('problem')
  await call('participant.leave', { passphrase })
  expect(await call('studies.get', { study })).toMatchObject({ finished: 0, problem: expect.stringContaining(cause) })
})

test('the place of someone who abandons goes to the next person, and they are counted apart', async () => {
  const { call, study } = await openStudy({ rounds: 1 })
  const left = await takePart(call, study, { choices: 1 })
  const stayed = await takePart(call, study)
  await call('studies.abandon', { study, code: left.code })
  await expect(call('studies.abandon', { study, code: stayed.code })).rejects.toThrow('has finished')
  await expect(call('studies.seat', { study, code: left.code })).rejects.toThrow('cannot resume')
  const next = await takePart(call, study)
  const orderOf = async ({ code }: typeof left) => (await call('studies.record', { study, code })).conditions
  expect(await orderOf(next)).toEqual(await orderOf(left))
  const { provenance, warnings } = await call('studies.report', { study })
  expect(provenance).toContain('2 finished. Left out: 0 unfinished, 1 abandoned, 0 withdrawn')
  expect(warnings.join()).not.toContain('counterbalanced')
})

test('a pair that the page showed again after a reload is counted as shown twice', async () => {
  const { call, study } = await openStudy()
  const { code } = await takePart(call, study, { choices: 0 })
  await call('participant.choose', { query: 0, round: 0, choice: 'left', milliseconds: 600, shownBefore: true })
  await nextView(call)
  expect((await call('studies.record', { study, code })).pairs).toMatchObject([{ showings: 2 }])
})

test('in a rehearsal, a model that gives no answer has failed, and has not skipped', async () => {
  const { call, study } = await openStudy(
    { conditions: ['random'] },
    { reply: ({ format }) => (format ? 'no JSON' : undefined) },
  )
  await call('studies.rehearse', { study, profile: (await call('studies.profiles'))[0].id })
  await expect.poll(async () => (await call('studies.get', { study })).job, { timeout: 60_000 }).toBeNull()
  const { tables } = await call('studies.report', { study, role: 'rehearsal' })
  expect(tables[0].rows[0].cells).toMatchObject({ skipped: 0, failed: 2 })
})

test('the passphrase leaves the environment once it is read', async () => {
  vi.stubEnv('PERSONA_LAB_PASSPHRASE', passphrase)
  expect(await readPassphrase()).toBe(passphrase)
  expect(process.env).not.toHaveProperty('PERSONA_LAB_PASSPHRASE')
})
