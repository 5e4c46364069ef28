import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { duelMethods } from '../../src-main/methods/index.ts'
import { shippedPersonas } from '../../src-main/studies/play/pool.ts'
import { listParticipants } from '../../src-main/store/studies.ts'
import { unlockMasterKey, vaultsFolder } from '../../src-main/studies/privacy/vaults.ts'
import { openParticipation } from '../../src-main/studies/participation.ts'
import { startServe } from '../support/browser.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import type { FakeChat } from '../support/fake-server.ts'
import { scratchFolder } from '../support/scratch.ts'
import { filesUnder, nextView, passphrase, smallDesign, takePart } from '../support/studies.ts'
import { engineOn, openStudy, telltale } from './fixture.ts'

test('nothing is stored before consent, and a double click on it enrols one person under a random code', async () => {
  const { call, study, folder } = await openStudy()
  const before = filesUnder(folder)
  await call('studies.seat', { study })
  expect(await call('participant.view')).toEqual({ stage: 'consent', text: 'You compare replies.' })
  await expect(call('participant.write', { text: 'early' })).rejects.toThrow('Consent comes first')
  expect(filesUnder(folder)).toEqual(before)
  expect(await call('studies.get', { study })).toMatchObject({ roster: [], frozen: false })

  await Promise.all([call('participant.consent'), call('participant.consent')])
  expect(await call('studies.get', { study })).toMatchObject({
    frozen: true,
    roster: [{ code: expect.stringMatching(/^\w{4}-\w{4}$/) }],
  })
})

// A study has at most six conditions.
const methodNames = duelMethods.map(({ name }) => name)
test.each([[methodNames.slice(0, 4)], [methodNames.slice(4)]])(
  'each of %j plays, and a participant is told no method and no persona, and can call nothing else',
  async (names) => {
    const lists = {
      prompts: names.map((_, index) => `Adapt ${index}`),
      testPrompts: names.map((_, index) => `Ask ${index}`),
    }
    const { call, asParticipant, study } = await openStudy(
      { conditions: names, ...lists },
      { reply: ({ seed }) => `reply ${seed}` },
    )
    const { views, pairs } = await takePart(call, study)
    expect(views.at(-1).stage).toBe('done')
    // A method plays two rounds, but "random" plays none, and each has one held-out prompt.
    expect(pairs).toHaveLength(names.filter((name) => name !== 'random').length * 2 + names.length)
    expect(new Set(views.flatMap(Object.keys))).toEqual(
      new Set(['code', 'stage', 'query', 'round', 'request', 'left', 'right', 'done', 'total']),
    )
    for (const secret of [...methodNames, ...shippedPersonas(), 'naive'])
      expect(JSON.stringify(views)).not.toContain(secret)
    for (const name of ['studies.get', 'studies.record', 'personal.view'])
      await expect(asParticipant(name, { study })).rejects.toThrow('A participant is using')
  },
)

test('the adapted reply comes on either side, and what was learned decides it', async () => {
  const testPrompts = Array.from({ length: 24 }, (_, index) => `Held out ${index}`)
  const design = { conditions: ['knockout'], prompts: ['Teach me.'], rounds: 4, testPrompts }
  const { call, study } = await openStudy(design, { reply: telltale })
  const { pairs } = await takePart(call, study, { choose: ({ left, right }) => (left < right ? 'left' : 'right') })
  const favourite = pairs
    .slice(0, 4)
    .flatMap(({ left, right }) => [left, right])
    .toSorted()[0]
    .replace(' (Teach me.)', '')
  const blind = pairs.slice(4)
  for (const { left, right, request } of blind)
    expect([left, right].toSorted()).toEqual([`${favourite} (${request})`, `naive (${request})`])
  // All 24 on one side has a chance of 1 in 8 million.
  expect(new Set(blind.map(({ left }) => left.startsWith('naive'))).size).toBe(2)
})

test('a reply that recites its persona is drawn again, and never shown', async () => {
  const asked = new Set<string>()
  function reply({ text }: FakeChat) {
    const isStubborn = text.includes('Explain rainbows.')
    const recites = text.includes("The user's profile") && (isStubborn || !asked.has(text))
    asked.add(text)
    return recites ? text.toUpperCase() : 'A proper reply.'
  }
  const { call, study } = await openStudy({}, { reply })
  const { pairs } = await takePart(call, study)
  expect(pairs.flatMap(({ left, right }) => [left, right])).toEqual(Array(2 * (4 + 1)).fill('A proper reply.'))
})

test('a pair is shown only when both replies are written', async () => {
  const second = Promise.withResolvers<string>()
  const asked = Promise.withResolvers<void>()
  let replies = 0
  const reply = () => (++replies === 2 ? (asked.resolve(), second.promise) : 'early')
  const { call, study } = await openStudy({}, { reply })
  await call('studies.seat', { study })
  await call('participant.consent')
  await call('participant.view')
  await asked.promise
  expect(await call('participant.view')).toEqual({ stage: 'waiting', code: expect.any(String) })
  second.resolve('late')
  const { left, right } = await nextView(call)
  expect([left, right].toSorted()).toEqual(['early', 'late'])
})

test.each(['knockout', 'double-ts', 'id-tap', 'scout'])(
  'with %s, looking ahead leaves nothing to generate after a choice',
  async (name) => {
    const conditions = [name === 'scout' ? { name, generations: 5 } : name, 'random']
    const { call, lab, study, server } = await openStudy({
      conditions,
      personas: { count: 12 },
      prompts: ['a', 'b', 'c', 'd'],
    })
    await call('studies.seat', { study })
    await call('participant.consent')
    const participation = openParticipation(
      lab,
      await unlockMasterKey(vaultsFolder(lab, study), passphrase),
      listParticipants(lab.db, study)[0],
    )
    lab.onClose(() => participation.elicitation.close())
    const next = () => nextView(() => participation.view())
    const stages = []
    for (let view = await next(); view.stage === 'pair';) {
      await participation.elicitation.prepared()
      // The server is held, so that any call still needed would stop the next pair from coming.
      const hold = Promise.withResolvers<undefined>()
      server.settings.reply = () => hold.promise
      participation.elicitation.choose({ ...view, choice: stages.length % 3 ? 'left' : 'right', milliseconds: 1 })
      view = await Promise.race([next(), sleep(20_000, { stage: 'stalled' }, { ref: false })])
      stages.push(view.stage)
      hold.resolve(undefined)
    }
    expect(stages).toEqual(['pair', 'pair', 'pair', 'pair', 'pair', 'done'])
  },
)

test('after SIGKILL the same pair returns on the same sides, and a repeated choice counts once', async () => {
  await useFakeServer({ reply: ({ text }) => `${text.length} ${Math.random()}` })
  const page = scratchFolder()
  writeFileSync(path.join(page, 'index.html'), '')
  const folder = scratchFolder()
  const first = await startServe(folder, { PERSONA_LAB_RENDERER: page })
  const { id: study } = await first.call('studies.create', {
    name: 'Crash',
    design: smallDesign({ rounds: 3 }),
    passphrase,
  })
  const { code, pairs } = await takePart(first.call, study, { choices: 1 })
  first.cli.child.kill('SIGKILL')
  await first.cli.done

  const { call } = engineOn(folder)
  expect(await call('participant.view')).toEqual({ stage: 'locked' })
  await expect(call('participant.leave', { passphrase: 'a guess' })).rejects.toThrow('passphrase is wrong')
  await call('participant.unlock', { passphrase })
  expect(await nextView(call)).toEqual(pairs[1])

  const click = { query: 0, round: 1, choice: 'right' }
  await Promise.all([call('participant.choose', click), call('participant.choose', click)])
  await nextView(call)
  await call('participant.choose', { ...click, choice: 'left' })
  expect(await nextView(call)).toMatchObject({ query: 0, round: 2 })
  const record = await call('studies.record', { study, code })
  expect(record.pairs).toMatchObject([
    { choice: 'left', showings: 1, choiceMilliseconds: 1234 },
    { choice: 'right', showings: 2 },
  ])
})

test('a server that fails stops the participant with no detail, tells the researcher why, and loses no choice', async () => {
  const { call, study, server } = await openStudy({ lookAhead: false, conditions: ['knockout'] })
  const { code, pairs } = await takePart(call, study, { choices: 0 })
  server.inject('500', { times: 1000 })
  await call('participant.choose', { query: 0, round: 0, choice: 'left' })
  expect(await nextView(call)).toEqual({ stage: 'problem', code })
  await call('participant.leave', { passphrase })
  expect((await call('studies.get', { study })).problem).toContain('fake-generator')

  server.heal()
  await call('studies.seat', { study, code: code.toLowerCase().replace('-', ' ') })
  const next = await nextView(call)
  expect(next).toMatchObject({ query: 0, round: 1 })
  expect([next.left, next.right]).toContain(pairs[0].left)
})

test('a started version is frozen with its models, and a change makes a new one', async () => {
  const { call, study, server } = await openStudy()
  const revise = (changes: object) => call('studies.revise', { study, name: 'Tastes', design: smallDesign(changes) })
  expect(await revise({ rounds: 1 })).toEqual({ version: 1 })
  const { code } = await takePart(call, study, { choices: 1, role: 'pilot' })
  expect(await revise({ rounds: 1 })).toEqual({ version: 1 })
  expect(await revise({ rounds: 3 })).toEqual({ version: 2 })
  expect(await revise({ rounds: 4 })).toEqual({ version: 2 })
  await call('studies.seat', { study, code })
  expect(await nextView(call)).toMatchObject({ done: 1, total: 4 })
  server.settings.digest = 'other'
  await expect(call('studies.seat', { study, code })).rejects.toThrow('digest')
  expect((await takePart(call, study, { choices: 0 })).pairs[0]).toMatchObject({ total: 10 })
})

test('a rehearsal plays a hidden profile through every step, and neither freezes the design nor counts', async () => {
  const questions = [
    { kind: 'scale', text: 'It was good.' },
    { kind: 'text', text: 'Why?' },
  ]
  const { call, study, server } = await openStudy({
    questions,
    writingQuestion: 'Say something.',
    personas: { source: 'writing', count: 4 },
  })
  const [, profile] = await call('studies.profiles')
  await call('studies.rehearse', { study, profile: profile.id })
  await expect.poll(async () => (await call('studies.get', { study })).job, { timeout: 60_000 }).toBeNull()

  const { roster, frozen, participants } = await call('studies.get', { study })
  expect({ roster, frozen, participants }).toMatchObject({
    roster: [{ role: 'rehearsal', finished: true }],
    frozen: false,
    participants: 0,
  })
  const record = await call('studies.record', { study, code: roster[0].code })
  expect(record).toMatchObject({
    profile: profile.id,
    pool: 'writing',
    answers: [expect.any(Number), expect.any(String)],
  })
  expect(record.pairs.map(({ choice }) => choice)).toEqual(Array(6).fill(expect.stringMatching(/^(left|right)$/)))
  // A method may offer the same pair again, which the store then answers.
  const distinct = new Set(record.pairs.map(({ request, left, right }) => JSON.stringify([request, left, right])))
  expect(
    server.requests.filter(({ model, text }) => model === 'fake-judge' && text.includes(profile.name)),
  ).toHaveLength(1 + distinct.size + 2)
  expect((await call('studies.report', { study, role: 'rehearsal' })).provenance).toMatch(/^Simulated.* 1 finished/)
  expect((await call('studies.report', { study })).provenance).toContain('0 finished')

  await call('studies.revise', { study, name: 'Tastes', design: smallDesign() })
  expect((await call('studies.get', { study })).roster).toEqual([])
})
