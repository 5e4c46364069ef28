import { truncateSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { range } from 'd3'
import { strToU8, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { previewChats } from '../../src-main/datasets/chat-exports/preview.ts'
import { InputError } from '../../src-main/foundation/errors.ts'
import { engineOn } from '../studies/fixture.ts'
import { writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchFolder } from '../support/scratch.ts'
import { ask, filesHolding, marker, passphrase, settled } from '../support/studies.ts'
import { chatGptConversation, chatGptMessage, openWebUiChat } from './chat-exports.ts'
import { compareFirst, models } from './fixture.ts'

const day = 86_400
const newYear = Date.UTC(2025, 0, 1) / 1000
const entry = (input: string, output: string, standsAlone = false) => ({ input, output, standsAlone })
const previewOf = (items: unknown) => previewChats(writeJson(scratchFolder(), 'export.json', items))

function write(name: string, content: string | Uint8Array, folder = scratchFolder()) {
  writeFileSync(path.join(folder, name), content)
  return path.join(folder, name)
}

test('from ChatGPT it takes the branch on screen, without tools, reasoning, citations and hidden messages', async () => {
  const context = { about_user_message: 'I keep bees.', about_model_message: 'Be brief.' }
  const hidden = { metadata: { is_visually_hidden_from_conversation: true, user_context_message_data: context } }
  const tools = chatGptConversation('Tools', newYear + 0.5, [
    chatGptMessage('system', ['']),
    chatGptMessage('user', ['Hidden'], hidden),
    chatGptMessage('user', ['Will it rain?']),
    chatGptMessage('assistant', ['Let me look.']),
    chatGptMessage('assistant', ['{"query":"rain"}'], { recipient: 'web' }),
    chatGptMessage('tool', ['Raw results']),
    chatGptMessage('assistant', ['Yes, at noon. \uE200cite\uE202turn0search1\uE201']),
    chatGptMessage('assistant', [], { content: { content_type: 'thoughts', thoughts: [{ content: 'Hm' }] } }),
    chatGptMessage('user', ['Unanswered']),
  ])
  const parts = [{ content_type: 'image_asset_pointer' }, 'What is this?']
  const image = chatGptMessage('user', [], { content: { content_type: 'multimodal_text', parts } })
  const branched = chatGptConversation(null, newYear + day, [image, 'A wasp.', 'Sure?', 'Quite.'])
  branched.mapping.abandoned = { message: chatGptMessage('assistant', ['A regenerated reply']), parent: 'node-1' }

  expect(await previewOf([tools, branched, branched, 7])).toEqual({
    apps: ['ChatGPT'],
    kept: [
      { title: 'Your custom instructions', date: '2025-01-01', entries: [entry('', 'I keep bees.\n\nBe brief.')] },
      { title: '', date: '2025-01-02', entries: [entry('What is this?', 'A wasp.'), entry('Sure?', 'Quite.')] },
      { title: 'Tools', date: '2025-01-01', entries: [entry('Will it rain?', 'Yes, at noon.', true)] },
    ],
    found: { conversations: 2, exchanges: 3 },
    leftOut: { ratedDown: 0, unreadable: 1 },
    shortened: 0,
  })
})

test('from Open WebUI it takes both forms, without reasoning and replies that were rated down', async () => {
  const reasoned = '<details type="reasoning" done="true">\n<summary>Thought</summary>\n> Hm\n</details>\nTea.'
  const chat = openWebUiChat('Drinks', [
    'A drink?',
    reasoned,
    'Another?',
    { content: 'Mud.', annotation: { rating: -1 } },
  ])
  chat.history.messages.other = { id: 'other', parentId: 'm0', role: 'assistant', content: 'Not on screen' }
  const older = { ...openWebUiChat('Bare', ['Hello?', 'Hello.']), timestamp: (newYear + day) * 1000 }
  older.history.messages.m0.parentId = 'm1'
  expect(await previewOf([{ id: 'a', chat, updated_at: newYear }, older])).toMatchObject({
    apps: ['Open WebUI'],
    kept: [
      { title: 'Bare', date: '2025-01-02', entries: [entry('Hello?', 'Hello.', true)] },
      { title: 'Drinks', date: '2025-01-01', entries: [entry('A drink?', 'Tea.', true)] },
    ],
    leftOut: { ratedDown: 1 },
  })
})

test('an archive, its folder and any of its numbered files give the same latest 200 exchanges', async () => {
  const turns = (day: number) => range(14).map((turn) => `Day ${day}, message ${turn}`)
  const conversations = range(500)
    .map((at) => (at * 7) % 500)
    .map((at) => chatGptConversation(`Day ${at}`, newYear + at * day, turns(at)))
  const files = {
    'conversations-000.json': `\uFEFF${JSON.stringify(conversations.slice(0, 300), null, 1)}`,
    'conversations-001.json': JSON.stringify(conversations.slice(300)),
    'shared_conversations.json': JSON.stringify([chatGptConversation('Shared', 2 * newYear, turns(-1))]),
  }
  const folder = scratchFolder()
  for (const [name, text] of Object.entries(files)) write(name, text, folder)
  const packed = Object.fromEntries(Object.entries(files).map(([name, text]) => [`export/${name}`, strToU8(text)]))
  const upload = zipSync({ 'conversations.json': strToU8('not the export') })
  const archive = write('export.zip', zipSync({ 'upload.docx': [upload, { level: 0 }], ...packed }))

  const preview = await previewChats(archive)
  expect(preview.found).toEqual({ conversations: 500, exchanges: 3500 })
  expect(preview.kept.map(({ title, entries }) => [title, entries.length])).toEqual(
    range(499, 459, -1).map((at) => [`Day ${at}`, 5]),
  )
  expect(await previewChats(folder)).toEqual(preview)
  expect(await previewChats(path.join(folder, 'conversations-001.json'))).toEqual(preview)
})

test('a long exchange is shortened between characters, and is then not asked again', async () => {
  const { kept, shortened } = await previewOf([
    chatGptConversation('Long', 1, [`a${'🐝'.repeat(2000)}`, 'b'.repeat(5000)]),
  ])
  expect(kept[0].entries).toEqual([entry(`a${'🐝'.repeat(999)}`, 'b'.repeat(4000))])
  expect(shortened).toBe(1)
})

test('what is no export, is damaged or is too large is refused with its cause', async () => {
  const good = JSON.stringify([chatGptConversation('Good', 1, ['Hello?', 'Hello.'])])
  const archive = zipSync({ 'conversations.json': strToU8(good) })
  const huge = write('huge.json', '[')
  truncateSync(huge, 2 ** 31 + 1)
  const cases: [string, RegExp][] = [
    [path.join(scratchFolder(), 'absent.zip'), /does not exist/],
    [scratchFolder(), /holds no conversation from ChatGPT or Open WebUI/],
    [write('other.json', '[{"chat_messages":[]}]'), /holds no conversation from/],
    [write('other.zip', zipSync({ 'a.txt': strToU8('a') })), /holds no conversation from/],
    [write('silent.json', JSON.stringify([chatGptConversation('Silent', 1, ['Hello?'])])), /nothing to keep/],
    [write('cut.json', good.slice(0, -30)), /stops short/],
    [write('cut.zip', archive.slice(0, -30)), /cannot be read as a ZIP archive/],
    [write('spoilt.zip', archive.slice().fill(255, 50, 70)), /cannot be read as a ZIP archive/],
    [write('chat.html', '<html></html>'), /not valid JSON/],
    [write('wide.json', Buffer.from(`\uFEFF${good}`, 'utf16le')), /not UTF-8 text\. Export/],
    [huge, /the limit is 2048 MB/],
  ]
  for (const [file, cause] of cases) {
    const error = await previewChats(file).catch((thrown) => thrown)
    expect([file, error instanceof InputError, error.message]).toEqual([file, true, expect.stringMatching(cause)])
  }
})

test('imported chats build the personas, guide replies and wait as comparisons, and can be replaced', async () => {
  const server = await useFakeServer()
  const folder = scratchFolder()
  const { call } = engineOn(folder)
  const chats = [entry(`Where is ${marker}?`, 'On the roof, beside the chimney.', true), entry('Sure?', 'Quite.')]
  await call('personal.create', { passphrase, models, chats })
  await ask(call, 'Hello', 1)
  const { pool, exchanges } = await settled(call)
  expect(pool).toEqual({ source: 'writing', count: 12 })
  const prompts = () => server.requests.filter(({ kind }) => kind === 'generate').map(({ text }) => text)
  expect(prompts().filter((text) => !text.includes(`Request: Where is ${marker}?\nResponse: On the roof`))).toEqual([])
  expect((await call('assistant.taste')).waiting).toMatchObject([{ input: `Where is ${marker}?`, source: 'import' }])
  await compareFirst(call)
  expect(filesHolding(folder, marker)).toEqual([])

  const before = prompts().length
  const other = entry('Any news?', 'None.', true)
  await call('assistant.importChats', { chats: [other, other, ...chats] })
  expect((await settled(call)).exchanges).toEqual(exchanges)
  expect(prompts()).toHaveLength(before)
  expect((await call('assistant.taste')).waiting).toMatchObject([{ input: 'Any news?' }])
  await call('assistant.importChats', { chats: [] })
  expect(await call('assistant.importedChats')).toEqual([])
  expect(await call('assistant.taste')).toMatchObject({ waiting: [], choices: 5 })
  await ask(call, 'Again', 0)
  expect(prompts().at(-1)).toContain('Earlier examples from this user:\n(none)')
})
