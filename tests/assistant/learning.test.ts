import { expect, test, vi } from 'vitest'
import { rememberedLessons } from '../../src-main/methods/scout/learner.ts'
import { appendQuery, finishQuery } from '../../src-main/store/person.ts'
import { readVault, unlockMasterKey, vaultsFolder } from '../../src-main/studies/privacy/vaults.ts'
import { ask, filesHolding, marker, passphrase, settled } from '../support/studies.ts'
import { compareFirst, nextPair, servedAssistant, shorter, user, words } from './fixture.ts'

// The owner's code seeds the personas' order and the sides, and so decides how much a dozen choices show.
vi.mock('../../src-main/studies/privacy/codes.ts', async (original) => ({
  ...(await original<object>()),
  newCode: () => 'K7QM-2XHD',
}))

const requests = ['Why is the sky blue?', 'Plan a week of dinners', 'Teach me juggling', 'Compare two bicycles']
const lines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

/** The tables in which a text stands, once the vault is decrypted. */
async function tablesHolding(lab, text: string) {
  return readVault(await unlockMasterKey(vaultsFolder(lab, 'personal'), passphrase), 'owner', (db) =>
    (db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all() as string[]).filter((table) =>
      JSON.stringify(db.prepare(`SELECT * FROM ${table}`).all()).includes(text),
    ),
  )
}

test('nothing is kept without agreement, and withdrawing it deletes what waits, with its replies', async () => {
  const { lab, folder, call, say } = await servedAssistant()
  await say(`First about ${marker}`)
  expect(await tablesHolding(lab, marker)).toEqual([])

  await call('assistant.configure', { changes: { keepsRequests: true } })
  const earlier = [user('Hello'), { role: 'assistant', content: 'Hi' }]
  const messages = [{ role: 'system', content: 'ClientsOwnPrompt' }, ...earlier, user(`About ${marker}`)]
  for (const _ of ['asked', 'regenerated']) await say('', { messages })
  await say('### Task:\nGive this chat a title.')
  await say('Rate it', { response_format: { type: 'json_object' } })
  await say('x '.repeat(1001))
  const { waiting } = await call('assistant.taste')
  expect(waiting).toMatchObject([{ input: `About ${marker}`, source: 'chat', isReady: false }])
  await call('assistant.compare', { request: waiting[0].id })
  expect(await nextPair(call)).toMatchObject({ earlier, stage: 'pair' })
  expect(await tablesHolding(lab, marker)).toEqual(['assistant_requests'])
  expect(await tablesHolding(lab, 'ClientsOwnPrompt')).toEqual([])
  expect(filesHolding(folder, marker)).toEqual([])

  await call('assistant.configure', { changes: { keepsRequests: false } })
  expect(await call('assistant.taste')).toMatchObject({ open: null, waiting: [] })
  expect([await tablesHolding(lab, marker), await tablesHolding(lab, 'word0')]).toEqual([[], []])
})

test('comparisons teach a taste, which it states and serves, and undoing them all leaves none of it', async () => {
  const { call, say, generations } = await servedAssistant({ keepsRequests: true })
  expect(await call('assistant.taste')).toMatchObject({ choices: 0, opinions: [], persona: null })
  for (const request of requests) expect(await say(request)).toMatch(/^plain/)
  for (const _ of requests) await compareFirst(call)
  await call('assistant.configure', { changes: { keepsRequests: false } })

  const taste = await call('assistant.taste')
  expect(taste).toMatchObject({ choices: 16, waiting: [], open: null })
  expect(taste.opinions).toContainEqual(expect.objectContaining({ text: expect.stringContaining('shorter') }))
  const before = generations().length
  const one = await say('Something new')
  expect(generations()).toHaveLength(before + 1)
  // The personas' lengths are spread evenly from 3 to 120 words.
  expect(words(one)).toBeLessThan(60)

  const choices = await call('assistant.choices')
  expect(lines(await call('assistant.export', { form: 'choices' }))).toEqual(choices.toReversed())
  const preferences = lines(await call('assistant.export', { form: 'preferences' }))
  expect(preferences).toHaveLength(16)
  for (const { prompt, chosen, rejected } of preferences) {
    expect(requests).toContain(prompt[0].content)
    expect(words(chosen[0].content)).toBeLessThan(words(rejected[0].content))
  }

  await call('assistant.configure', { changes: { keepsRequests: true } })
  for (const { id } of choices) await call('assistant.undo', { choice: id })
  await expect(call('assistant.undo', { choice: choices[0].id })).rejects.toThrow('no longer stored')
  expect(await call('assistant.taste')).toMatchObject({
    choices: 0,
    opinions: [],
    persona: null,
    waiting: { length: 4 },
  })
  expect(await say('Something new')).toMatch(/^plain/)
})

test.each(['chat', 'import'])('undoing does not let a request from a withdrawn %s wait again', async (source) => {
  const { lab, call, say } = await servedAssistant()
  const input = `About ${marker}`
  const agree = (agrees: boolean) =>
    source === 'chat'
      ? call('assistant.configure', { changes: { keepsRequests: agrees } })
      : call('assistant.importChats', { chats: agrees ? [{ input, output: 'Well.', standsAlone: true }] : [] })
  await agree(true)
  await say(input)
  await compareFirst(call)
  const [first, second, ...others] = await call('assistant.choices')
  await call('assistant.undo', { choice: first.id })
  expect(await call('assistant.taste')).toMatchObject({ choices: 3, waiting: [{ input, source }] })

  await agree(false)
  await call('assistant.undo', { choice: second.id })
  expect(await call('assistant.taste')).toMatchObject({ choices: 2, waiting: [] })
  for (const { id } of others) await call('assistant.undo', { choice: id })
  expect(await tablesHolding(lab, marker)).toEqual([])
})

test('a chat app’s own requests get one reply of the plain model, and are not kept', async () => {
  const { call, say, generations } = await servedAssistant({ keepsRequests: true, bestOf: 3 })
  await ask(call, 'First', 2)
  async function served(messages: object[]) {
    const before = generations().length
    const reply = await say('', { messages })
    return [reply.split('0')[0], generations().length - before]
  }
  const talk = [user('Hello'), { role: 'assistant', content: 'Hi' }]
  for (const messages of [
    [user('### Task:\nSuggest three questions.')],
    [...talk, user('Write a five word title summarizing our conversation.')],
    [user('Read the history, and give this conversation a name.\n\nUser: Hello')],
    [{ role: 'system', content: 'Sum up: Hello' }],
  ])
    expect(await served(messages)).toEqual(['plain', 1])

  const own = ['Suggest a title for the book', 'Find a title for the chat app that I wrote']
  for (const content of [...own, '### Task:\nRespond to the user query from these sources.'])
    expect(await served([user(content)])).toEqual(['word', 3])
  expect((await call('assistant.taste')).waiting.map(({ input }) => input).sort()).toEqual(own.toSorted())
})

test('choices made under Ask count too, and pick the best of several replies', async () => {
  const { server, call, say, generations } = await servedAssistant({ bestOf: 4 })
  for (const request of requests.slice(0, 3)) await ask(call, request, 4)
  // So that only reading the replies can find the short one, which is not the favourite's.
  const { persona } = await call('assistant.taste')
  let others = 0
  const isNew = ({ text }) => text.endsWith('Something new')
  server.settings.reply = (chat) =>
    isNew(chat) && !chat.text.includes(persona) && ++others === 2
      ? 'word0 word1 word2'
      : Array.from({ length: 100 + others }, (_, at) => `word${at}`).join(' ')
  expect(await say('Something new')).toBe('word0 word1 word2')
  expect(
    new Set(
      generations()
        .filter(isNew)
        .map(({ text }) => text),
    ).size,
  ).toBe(4)

  const [latest, ...earlier] = await call('assistant.choices')
  expect(latest).toMatchObject({ kind: 'asked', request: requests[2] })
  for (const { left, right, choice } of [latest, ...earlier])
    expect(choice).toBe(shorter({ left: left.reply, right: right.reply }))
  await call('assistant.undo', { choice: latest.id })
  expect((await settled(call)).exchanges.map(({ choices }) => choices)).toEqual([3, 4, 4])
  expect(await call('assistant.choices')).toEqual(earlier)
  expect((await call('assistant.taste')).choices).toBe(11)
})

test('undoing a choice made under Ask leaves the reply that a skip would have given', async () => {
  const [chosen, undone] = [[], []]
  for (const side of ['left', 'right', 'skip']) {
    const { call } = await servedAssistant()
    await ask(call, requests[0], 1, () => side)
    chosen.push((await settled(call)).exchanges[0])
    if (side === 'skip') continue
    await call('assistant.undo', { choice: (await call('assistant.choices'))[0].id })
    undone.push(await settled(call))
  }
  const [left, right, skipped] = chosen
  expect(left.persona).not.toBe(right.persona)
  expect(skipped.reply).not.toBeNull()
  for (const workspace of undone) expect(workspace).toMatchObject({ exchanges: [skipped], winner: null, open: null })
})

test('requests with no choice do not crowd out what was learned', async () => {
  const { lab, call } = await servedAssistant()
  for (const request of requests.slice(0, 3)) await ask(call, request, 4)
  const { persona } = await call('assistant.taste')
  readVault(await unlockMasterKey(vaultsFolder(lab, 'personal'), passphrase), 'owner', (db) =>
    db.transaction(() => {
      for (let position = 3; position < 3 + rememberedLessons; position++) {
        appendQuery(db, { block: 0, phase: 'adapt', input: `Just answer ${position}`, rounds: 0 })
        finishQuery(db, position, 0, 0)
      }
    })(),
  )
  expect((await call('assistant.taste')).persona).toBe(persona)
})

test('a blind test hides its sides, counts for the right one, and teaches nothing', async () => {
  const { call, say } = await servedAssistant({ keepsRequests: true })
  await expect(call('assistant.test', { request: 'Too early' })).rejects.toThrow('Make a choice first')
  await ask(call, 'First', 2)
  const { persona, opinions } = await call('assistant.taste')
  const sides = new Set<string>()
  async function take(request: string | undefined, preferred: 'word' | 'plain' | 'tie') {
    await call('assistant.test', { request })
    const shown = await nextPair(call)
    expect(Object.keys(shown).sort()).toEqual(['earlier', 'id', 'input', 'left', 'pair', 'purpose', 'right', 'stage'])
    expect([shown.left, shown.right].map((text) => text.split('0')[0]).sort()).toEqual(['plain', 'word'])
    sides.add(shown.left.split('0')[0])
    const choice = preferred === 'tie' ? 'tie' : shown.left.startsWith(preferred) ? 'left' : 'right'
    for (const _ of ['sent', 'sent again']) await call('assistant.choose', { pair: shown.pair, choice })
    await expect(call('assistant.choose', { pair: shown.pair, choice: 'skip' })).rejects.toThrow('no longer the one')
    return shown.input
  }
  for (const request of requests) await take(request, 'word')
  await take('Lost', 'plain')
  await say('From a chat')
  expect(await take(undefined, 'tie')).toBe('From a chat')
  // Wilson's interval for 4 of 5 is 0.376 to 0.964.
  const share = { mean: 0.8, low: expect.closeTo(0.376, 2), high: expect.closeTo(0.964, 2), n: 5 }
  expect(await call('assistant.tally')).toEqual({ wins: 4, losses: 1, ties: 1, share })
  expect(await call('assistant.taste')).toMatchObject({ choices: 2, persona, opinions, waiting: [] })

  await call('assistant.undo', { choice: (await call('assistant.choices'))[1].id })
  expect(await call('assistant.tally')).toMatchObject({ wins: 4, losses: 0, ties: 1 })
  for (let more = 0; sides.size < 2 && more < 40; more++) await take(`Another ${more}`, 'tie')
  expect(sides.size).toBe(2)
})

test('writing for a comparison gives way to a chat, and only the twenty most useful requests wait', async () => {
  const { server, call, say, generations } = await servedAssistant({ keepsRequests: true })
  await say('Compared')
  server.settings.beforeWord = ({ text }) => text.endsWith('Compared') && new Promise(() => {})
  await call('assistant.compare', { request: (await call('assistant.taste')).waiting[0].id })
  await vi.waitFor(() => expect(generations()).toHaveLength(2), { timeout: 60_000 })
  server.settings.beforeWord = undefined
  server.settings.reply = ({ text }) =>
    text === 'Thanks' ? 'Welcome.' : text.endsWith('Compared') ? 'Always the same.' : 'word '.repeat(80)
  expect(await say('Thanks')).toBe('Welcome.')
  expect(await nextPair(call)).toBeNull()
  expect(generations()[1].isAbandoned).toBe(true)
  expect((await call('assistant.taste')).hadNoPair).toBe(true)
  await call('assistant.configure', { changes: { keepsRequests: false } })

  await call('assistant.configure', { changes: { keepsRequests: true } })
  for (let topic = 0; topic < 21; topic++) await say(topic === 10 ? 'Thanks' : `Topic ${topic}`)
  const waiting = (await call('assistant.taste')).waiting.map(({ input }) => input)
  expect(waiting).toHaveLength(20)
  expect(waiting).not.toContain('Thanks')
})
