import { cpSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { quotedPassages } from '../../src-main/studies/personal/quoted-passages.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchFolder } from '../support/scratch.ts'
import { ask, filesHolding, filesUnder, marker, passphrase, settled } from '../support/studies.ts'
import { engineOn, telltale } from './fixture.ts'

const models = { generator: fakeModels.generator, embedder: fakeModels.embedder }

test('what was learned carries over to the next request, a restart and an updated model', async () => {
  const server = await useFakeServer({ reply: telltale })
  const folder = scratchFolder()
  const first = engineOn(folder)
  await first.call('personal.create', { passphrase, models, method: 'knockout', personas: { count: 6 } })
  const { seen, best } = await ask(first.call, `About ${marker}`, 5)
  expect(best.reply.length).toBe(Math.min(...seen.flat().map(({ length }) => length)))
  expect(new Set(seen.flat()).size).toBe(6)
  expect(filesHolding(folder, marker)).toEqual([])
  await first.lab.close()

  server.settings.digest = 'updated'
  const { call } = engineOn(folder)
  expect(await call('personal.view')).toEqual({ state: 'locked' })
  await expect(call('personal.unlock', { passphrase: 'something else' })).rejects.toThrow('passphrase is wrong')
  await expect(call('personal.create', { passphrase: 'a second passphrase', models })).rejects.toThrow(
    'already has a passphrase',
  )
  await call('personal.unlock', { passphrase })
  const before = server.requests.length
  expect((await ask(call, 'Next', 0)).best).toEqual({
    request: 'Next',
    reply: best.reply.replace(`About ${marker}`, 'Next'),
    persona: best.persona,
    choices: 0,
    endedEarly: false,
  })
  expect(server.requests.slice(before).filter(({ kind }) => kind === 'generate')).toHaveLength(1)
  const { system, modelfile } = await call('personal.export')
  expect(system).toContain(best.persona)
  expect(modelfile).toBe(`FROM fake-generator\nSYSTEM """${system}"""\n`)

  await call('personal.erase')
  expect(filesUnder(path.join(folder, 'vaults'))).toEqual([])
  expect(await call('personal.view')).toEqual({ state: 'new' })
})

test('identical replies are not set against each other, and the answer says that it ended early', async () => {
  await useFakeServer({ reply: () => 'Always the same.' })
  const { call } = engineOn(scratchFolder())
  await call('personal.create', { passphrase, models, personas: { count: 4 } })
  expect(await ask(call, 'Anything', 2)).toMatchObject({
    seen: [],
    best: { reply: 'Always the same.', choices: 0, endedEarly: true },
  })
})

test('the default method goes on after a restart as it would have without one', async () => {
  await useFakeServer({ reply: telltale })
  const [folder, twin] = [scratchFolder(), scratchFolder()]
  const { call } = engineOn(folder)
  await call('personal.create', { passphrase, models })
  await ask(call, 'First', 4)
  await call('personal.ask', { request: 'Second', rounds: 4 })
  const { scene } = await settled(call)
  await call('personal.choose', { query: scene.query, round: scene.round, choice: 'skip', last: true })
  expect(await settled(call)).toMatchObject({
    open: null,
    exchanges: [{ request: 'Second', choices: 0 }, { choices: 4 }],
  })

  await call('personal.ask', { request: 'Given up', rounds: 4 })
  await call('personal.choose', { query: 2, round: (await settled(call)).scene.round, choice: 'left' })
  await call('personal.cancel')
  expect(await settled(call)).toMatchObject({ open: null, exchanges: { length: 2 } })

  cpSync(path.join(folder, 'vaults'), path.join(twin, 'vaults'), { recursive: true })
  const restarted = engineOn(twin)
  await restarted.call('personal.unlock', { passphrase })
  expect(await ask(restarted.call, 'Third', 3)).toEqual(await ask(call, 'Third', 3))
})

test('imported writing builds the pool and guides replies, and a model that cannot build one falls back openly', async () => {
  const server = await useFakeServer()
  const folder = scratchFolder()
  const { call } = engineOn(folder)
  const file = path.join(scratchFolder(), 'mine.txt')
  writeFileSync(file, `\uFEFFI keep bees, ${marker}.`)
  const writing = await call('personal.readWriting', { path: file })
  await call('personal.create', { passphrase, models, writing })
  await ask(call, 'Hello', 1)
  expect((await settled(call)).pool).toEqual({ source: 'writing', count: 12 })
  expect(server.requests.findLast(({ kind }) => kind === 'generate')!.text).toContain(
    `Response: I keep bees, ${marker}.`,
  )
  expect(filesHolding(folder, marker)).toEqual([])

  await call('personal.erase')
  server.settings.reply = ({ format }) => (format ? 'no JSON' : undefined)
  await call('personal.create', { passphrase, models, writing })
  expect((await settled(call)).pool.source).toBe('fallback')
  writeFileSync(file, 'x'.repeat(100_001))
  await expect(call('personal.readWriting', { path: file })).rejects.toThrow('the limit is 100000')
})

test('a missing model is named before anything is created', async () => {
  await useFakeServer()
  const { call } = engineOn(scratchFolder())
  await expect(call('personal.create', { passphrase, models: { ...models, generator: 'absent' } })).rejects.toThrow(
    'absent',
  )
  await expect(
    call('personal.create', { passphrase, models: { ...models, embedder: models.generator } }),
  ).rejects.toThrow('does not embed')
  expect(await call('personal.view')).toEqual({ state: 'new' })
})

test('the exported persona is one that the person chose, whatever was asked since with no choices', async () => {
  await useFakeServer({ reply: telltale })
  const { call } = engineOn(scratchFolder())
  await call('personal.create', { passphrase, models })
  await ask(call, 'First', 0)
  await expect(call('personal.export')).rejects.toThrow('No persona has won')
  const { best } = await ask(call, 'Second', 2)
  await ask(call, 'Third', 0)
  expect((await call('personal.export')).system).toContain(best.persona)
})

test('ties elect nobody, and every earlier winner can still be exported', async () => {
  await useFakeServer({ reply: telltale })
  const { call } = engineOn(scratchFolder())
  await call('personal.create', { passphrase, models, method: 'knockout' })
  await ask(call, 'Undecided', 2, () => 'tie')
  expect(await settled(call)).toMatchObject({ winner: null, exchanges: [{ choices: 2 }] })

  const first = (await ask(call, 'First', 1)).best.persona
  const other = ({ left }) => (left.includes(first.replaceAll(' ', '')) ? 'right' : 'left')
  const second = (await ask(call, 'Second', 1, other)).best.persona
  await ask(call, 'Tied', 2, () => 'tie')
  expect(await call('personal.winners')).toMatchObject([
    { request: 'Second', persona: second },
    { request: 'First', persona: first },
  ])
  expect((await call('personal.export')).system).toContain(second)
  expect((await call('personal.export', { persona: first })).system).toContain(first)
  await expect(call('personal.export', { persona: 'Never shown' })).rejects.toThrow('has won none')
})

test.each([
  [
    'They say: "I keep BEES, on my roof". Be brief.',
    'Well, i keep bees on my roof!',
    'They say: "[I keep BEES, on my roof]". Be brief.',
  ],
  [
    'I don’t eat meat, and so on. I don’t eat meat',
    "I don't eat meat",
    '[I don’t eat meat], and so on. [I don’t eat meat]',
  ],
  ['They keep bees on a roof.', 'I keep bees on my roof.', 'They keep bees on a roof.'],
  ['Call them Beekeeper Nine.', 'Beekeeper Nine', 'Call them [Beekeeper Nine].'],
  ['用户说：我每天早上在屋顶养蜜蜂。', '我每天早上在屋顶养蜜蜂', '用户说：[我每天早上在屋顶养蜜蜂]。'],
  ['Any persona at all.', '', 'Any persona at all.'],
])('in %j, what quotes %j is marked', (persona, writing, marked) => {
  const passages = quotedPassages(persona, writing)
  expect(passages.map(({ text, quoted }) => (quoted ? `[${text}]` : text)).join('')).toBe(marked)
})

test('an embedding model is refused as generator, and models and passphrase change with nothing lost', async () => {
  const server = await useFakeServer({ reply: telltale })
  const { call } = engineOn(scratchFolder())
  const wrong = { ...models, generator: models.embedder }
  const refusal = { fields: [{ path: 'models.generator', message: expect.stringContaining('only embeds text') }] }
  await expect(call('personal.create', { passphrase, models: wrong })).rejects.toMatchObject(refusal)
  await call('personal.create', { passphrase, models })
  await ask(call, 'First', 3)
  const { exchanges, winner } = await settled(call)

  await expect(call('personal.changeModels', { models: wrong })).rejects.toMatchObject(refusal)
  server.settings.models.push('other-embedder')
  server.settings.dimensions = 16
  await call('personal.changeModels', { models: { generator: fakeModels.judge } })
  await call('personal.changeModels', { models: { embedder: 'other-embedder' } })
  const newPassphrase = 'another horse entirely'
  await expect(call('personal.changePassphrase', { passphrase: 'a guess', newPassphrase })).rejects.toThrow('is wrong')
  await expect(call('personal.changePassphrase', { passphrase, newPassphrase: 'short' })).rejects.toMatchObject({
    fields: [{ path: 'newPassphrase' }],
  })
  await call('personal.changePassphrase', { passphrase, newPassphrase })
  await call('personal.lock')
  await expect(call('personal.unlock', { passphrase })).rejects.toThrow('is wrong')
  await call('personal.unlock', { passphrase: newPassphrase })
  expect(await settled(call)).toMatchObject({ scene: { stage: 'idle' }, exchanges, winner, model: fakeModels.judge })
  const before = server.requests.length
  await ask(call, 'Second', 1)
  expect(new Set(server.requests.slice(before).map(({ model }) => model))).toEqual(
    new Set([fakeModels.judge, 'other-embedder']),
  )
})
