import { range } from 'd3'
import { expect, test } from 'vitest'
import { readDataset } from '../../src-main/datasets/read.ts'
import { fileWith, jsonLines, outputs, pairsByUser, references, refusal } from './files.ts'

const turns = (...texts: string[]) => texts.map((content, n) => ({ role: n % 2 ? 'assistant' : 'user', content }))
const read = (rows: object[], choices = {}) => readDataset(fileWith(jsonLines(rows)), choices)
const plain = { messages: turns('Hi', 'Hello', 'Bye') }

test.each([
  [
    'sharegpt',
    {
      conversations: [
        ['system', 'Be kind'],
        ['human', 'Hi'],
        ['gpt', 'Hello'],
        ['human', 'Bye'],
      ].map(([from, value]) => ({ from, value })),
    },
  ],
  ['chats', { conversation: plain.messages }],
  [
    'chats',
    { contents: ['Hi', 'Hello', 'Bye'].map((text, n) => ({ role: n % 2 ? 'model' : 'user', parts: [{ text }] })) },
  ],
  ['ultrachat-200k', { messages: [{ role: 'developer', content: 'Be kind' }, ...plain.messages] }],
  ['ultrachat-200k', { data: ['a tag'], ...plain }],
])('%s: %j is the same conversation', async (format, row) => {
  expect(await read([row])).toMatchObject({ format, users: (await read([plain])).users })
})

test('parts of one message are joined, and those that are not text are counted', async () => {
  const content = [{ type: 'text', text: 'Look' }, { type: 'image_url', image_url: { url: 'a.png' } }, 'here']
  const { users, notes } = await read([{ messages: [...turns('Hi', 'Hello'), { role: 'user', content }] }])
  expect([references(users[0]), notes]).toEqual([['Look\nhere'], [expect.stringMatching(/not text.*: 1$/)]])
})

test('two lists of messages need a choice', async () => {
  const rows = [{ chosen: plain.messages, rejected: turns('Hi', 'What?', 'Never mind') }]
  await expect(read(rows)).rejects.toMatchObject(refusal(/both "chosen" and "rejected" could be the messages/))
  expect((await read(rows, { columns: { messages: 'rejected' } })).users.flatMap(references)).toEqual(['Never mind'])
})

test('user ids that never recur, or that are switched off, change neither users nor their ids', async () => {
  const chats = range(3).map((n) => ({ messages: turns('Hi', 'Hello', `Bye ${n}`) }))
  const { format, users } = await read(chats)
  const named = await read(chats.map((chat, n) => ({ ...chat, user_id: n })))
  const off = await read(
    chats.map((chat) => ({ ...chat, user_id: 'ana' })),
    { columns: { user: null } },
  )
  for (const data of [named, off]) expect(data).toMatchObject({ format, users, revised: false })
})

test('a log may open with a greeting, call tools and hold two messages in a row', async () => {
  const messages = [
    ['assistant', 'Welcome'],
    ['user', 'Hi'],
    ['user', 'Is it raining?'],
    ['assistant', null],
    ['tool', '{"rain": true}'],
    ['assistant', 'It is.'],
    ['user', 'Pity'],
  ].map(([role, content]) => ({ role, content }))
  const { users, notes } = await read([
    { user: 'ana', messages },
    { user: 'ana', messages: turns('One more thing', 'Yes?') },
    { user: 'ben', ...plain },
  ])
  expect(pairsByUser(users).ana).toEqual({
    history: [
      ['Welcome', 'Hi\n\nIs it raining?'],
      ['', 'One more thing'],
    ],
    queries: [['It is.', 'Pity']],
  })
  expect(notes).toEqual([expect.stringMatching(/no text.*: 1$/), expect.stringMatching(/tool.*: 1$/)])
})

test('a log of requests, which repeats each conversation as it grows, gives no reference away', async () => {
  const whole = turns('First', 'Reply 1', 'Second', 'Reply 2', 'Third')
  const { users, totals, notes } = await read(
    [1, 3, 5].map((length) => ({ user: 'ana', messages: whole.slice(0, length) })),
  )
  expect([outputs(users[0]), references(users[0]), totals.queries]).toEqual([['First', 'Second'], ['Third'], 1])
  expect(notes.join('\n')).toMatch(/give no query.*: 1$/m)
})

test('history comes from ten conversations, and each unusable one is counted', async () => {
  const many = range(12).map((n) => ({ user: 'ana', messages: turns(`Hi ${n}`, 'Hello', `Bye ${n}`) }))
  const rest = [
    many[0],
    { user: 'ana', messages: turns('Alone') },
    plain,
    { user: 'ben', messages: turns('Hi', 'Hello') },
  ]
  const { users, skipped } = await read([...many, ...rest])
  expect(users.map((user) => [outputs(user), references(user)])).toEqual([
    [range(10).map((n) => `Hi ${n}`), range(12).map((n) => `Bye ${n}`)],
  ])
  expect(skipped.map(({ first, reason }) => `${first}: ${reason}`)).toEqual(
    [/^line 13: repeats/, /^line 14: only one/, /^line 15: no user/, /^line 16: .*never writes again/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  )
})
