import { expect, test, vi } from 'vitest'
import { dispatcher } from '../../src-main/api/dispatch.ts'
import { isHandedOver } from '../../src-main/api/handover.ts'
import { studyRoutes } from '../../src-main/api/studies.ts'
import { readPassphrase } from '../../src-main/cli/passphrase.ts'
import { hashOf } from '../../src-main/foundation/hash.ts'
import { readVault, vaultsFolder, unlockMasterKey } from '../../src-main/studies/privacy/vaults.ts'
import { fakeModels, refusing } from '../support/fake-server.ts'
import { filesHolding, marker, nextView, passphrase, smallDesign, takePart } from '../support/studies.ts'
import { engineOn, openStudy } from './fixture.ts'

test('handing over locks everything else, and a new engine knows that the lab is handed over', async () => {
  const { call, lab, study } = await openStudy()
  const { id: other } = await call('studies.create', { name: 'Other', design: smallDesign(), passphrase })
  await call('personal.create', {
    passphrase,
    models: { generator: fakeModels.generator, embedder: fakeModels.embedder },
  })
  const restarted = dispatcher(studyRoutes(lab))
  expect(await isHandedOver(restarted)).toBe(false)
  await call('studies.seat', { study })
  expect(await isHandedOver(restarted)).toBe(true)
  expect((await call('studies.get', { study: other })).unlocked).toBe(false)
  expect(await call('personal.view')).toEqual({ state: 'locked' })
  await call('participant.leave', { passphrase })
  expect(await isHandedOver(restarted)).toBe(false)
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

test('a prompt that the embedder refused, and a verdict that failed, are asked for again', async () => {
  const { call, study, server } = await openStudy({ rounds: 1 }, { intercept: refusing(/tides/, 400, /embed/) })
  expect((await takePart(call, study)).views.at(-1).stage).toBe('problem')
  server.settings.intercept = () => undefined
  await call('participant.retry')
  expect((await nextView(call)).stage).toBe('pair')
  await call('participant.leave', { passphrase })

  const { code } = await takePart(call, study)
  await call('participant.leave', { passphrase })
  const verdicts = async () => {
    await call('studies.judge', { study })
    await vi.waitUntil(async () => (await call('studies.get', { study })).job?.status !== 'running', 60_000)
    return (await call('studies.record', { study, code })).pairs.map(({ judged }) => judged)
  }
  server.settings.reply = () => 'No idea.'
  expect(new Set(await verdicts())).toEqual(new Set(['failed']))
  server.settings.reply = () => undefined
  expect(await verdicts()).not.toContain('failed')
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

test('after the generator is updated, the same design becomes a new version on the new model', async () => {
  const { call, study, server } = await openStudy()
  await takePart(call, study)
  const report = await call('studies.report', { study, version: 1 })
  server.settings.digest = 'updated'
  await expect(call('studies.seat', { study })).rejects.toThrow('save a new version under Design')
  expect(await call('studies.revise', { study, name: 'Tastes', design: smallDesign() })).toEqual({ version: 2 })
  expect((await takePart(call, study)).views.at(-1).stage).toBe('done')

  const { versions, roster } = await call('studies.get', { study })
  expect(versions.map(({ models }) => models[fakeModels.generator].digest)).toEqual(
    ['first', 'updated'].map((digest) => hashOf(fakeModels.generator, digest)),
  )
  expect(roster).toMatchObject([{ version: 1 }, { version: 2 }])
  expect((await call('studies.report', { study, version: 1 })).tables).toEqual(report.tables)
})

test('a design is refused for each model of the wrong kind, and may name one that is not installed yet', async () => {
  const { call, study } = await openStudy()
  const { generator, embedder } = fakeModels
  const design = smallDesign({ models: { generator: embedder, embedder: generator, judge: embedder } })
  const fields = ['generator', 'embedder', 'judge'].map((role) => ({ path: `design.models.${role}` }))
  await expect(call('studies.create', { name: 'Swapped', design, passphrase })).rejects.toMatchObject({ fields })
  await expect(call('studies.revise', { study, name: 'Swapped', design })).rejects.toMatchObject({ fields })
  const early = smallDesign({ models: { ...fakeModels, generator: 'not-here-yet' } })
  expect(await call('studies.revise', { study, name: 'Early', design: early })).toEqual({ version: 1 })
})

test('a study’s new passphrase opens all its data, and the old one none', async () => {
  const { call, study } = await openStudy()
  const { code } = await takePart(call, study)
  const record = await call('studies.record', { study, code })
  await call('studies.changePassphrase', { study, passphrase, newPassphrase: 'another horse entirely' })
  await call('studies.lock', { study })
  await expect(call('studies.unlock', { study, passphrase })).rejects.toThrow('is wrong')
  await call('studies.unlock', { study, passphrase: 'another horse entirely' })
  expect(await call('studies.record', { study, code })).toEqual(record)
})

test('unsent text returns after a restart, lies in no plain file or export, and leaves the vault once sent', async () => {
  const { call: earlier, lab, folder, study } = await openStudy({ writingQuestion: 'Write.' })
  await earlier('studies.seat', { study })
  await earlier('participant.consent')
  const { code } = await earlier('participant.identify')
  await earlier('participant.saveDraft', { code, writing: ` Half a ${marker}` })
  expect(filesHolding(folder, marker)).toEqual([])
  await lab.close()

  const { call, lab: reopened } = engineOn(folder)
  await call('participant.unlock', { passphrase })
  expect(await call('participant.view', { code })).toMatchObject({ stage: 'writing', draft: ` Half a ${marker}` })
  expect(JSON.stringify(await call('studies.record', { study, code }))).not.toContain(marker)
  await call('participant.write', { code, text: 'Second thoughts.' })
  await call('participant.saveDraft', { code, writing: `A late ${marker}` })
  const masterKey = await unlockMasterKey(vaultsFolder(reopened, study), passphrase)
  const documents = readVault(masterKey, code, (db) =>
    db.prepare('SELECT document FROM person_documents').pluck().all(),
  )
  expect(documents).toContain('"Second thoughts."')
  expect(documents.join()).not.toContain(marker)
})
