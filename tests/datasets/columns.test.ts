import { range } from 'd3'
import { expect, test } from 'vitest'
import { dataEntry } from '../../src-main/datasets/entry.ts'
import { readDataset } from '../../src-main/datasets/read.ts'
import { validate } from '../../src-main/datasets/validate.ts'
import { fileWith, folderWith, jsonLines, pairsByUser, references, refusal } from './files.ts'

const rows = (fields: (n: number) => object) => range(2).map(fields)
const own = (n: number) => ({ user: 'ana', input: `q${n}`, output: `a${n}` })
const ana = { ana: { history: [['q0', 'a0']], queries: [['q1', 'a1']] } }
const chat = (n: number) =>
  ['Hi', 'Hello', `Bye ${n}`].map((content, turn) => ({ role: turn % 2 ? 'assistant' : 'user', content }))

test.each([
  ['messages', (n: number) => ({ messages: chat(n) })],
  ['data', () => ({ data: ['one', 'two', 'three'] })],
  ['profile', () => ({ profile: ['early riser'] })],
  ['preference and question', () => ({ preference: 'short', question: 'Why?' })],
])('a table with an extra column %s stays a table', async (_, extra) => {
  const { format, users } = await readDataset(fileWith(rows((n) => ({ ...extra(n), ...own(n) }))))
  expect([format, pairsByUser(users)]).toEqual(['table', ana])
})

test('a table that also holds chats says so, and data.columns chooses the chats', async () => {
  const file = fileWith(rows((n) => ({ ...own(n), messages: chat(n) })))
  expect((await readDataset(file)).notes).toEqual([expect.stringContaining('data.columns.messages')])
  const { format, users, notes } = await readDataset(file, { columns: { messages: 'messages' } })
  expect([format, users.flatMap(references)]).toEqual(['chat-log', ['Bye 0', 'Bye 1']])
  expect(notes).toEqual([expect.stringContaining('all name one user')])
})

test("a table that looks like PrefEval for want of a user's column says so, and data.columns settles it", async () => {
  const file = fileWith(rows((n) => ({ who: 'ana', question: `q${n}`, answer: `a${n}`, preference: 'short' })))
  expect((await readDataset(file)).notes).toEqual([expect.stringMatching(/read as PrefEval.*"answer"/)])
  expect(pairsByUser((await readDataset(file, { columns: { user: 'who' } })).users)).toEqual(ana)
})

test("a column with the role's own name is taken, and its rival is named until a choice is made", async () => {
  const file = fileWith(rows((n) => ({ reference: 'other', ...own(n) })))
  const { users, notes, revised } = await readDataset(file)
  expect([pairsByUser(users), revised]).toEqual([ana, false])
  expect(notes).toEqual([expect.stringMatching(/"output" is taken as the output, though "reference"/)])
  expect((await readDataset(file, { columns: { output: 'output' } })).notes).toEqual([])
})

test('two columns that hold the same text need no choice', async () => {
  const file = fileWith(rows((n) => ({ user: 'ana', prompt: `q${n}`, question: `q${n}`, reply: `a${n}` })))
  expect(pairsByUser((await readDataset(file)).users)).toEqual(ana)
})

test('a rival does not stand in for a field that a row leaves out', async () => {
  const file = fileWith([
    { user: 'ana', input: 'x', response: 'By a model' },
    ...rows((n) => ({ ...own(n), response: 'By a model' })),
  ])
  const { users, skipped } = await readDataset(file)
  expect(pairsByUser(users)).toEqual(ana)
  expect(skipped).toMatchObject([{ reason: expect.stringMatching(/^no output/), first: 'item 1' }])
})

test('rows and files that name their fields differently are read together, with a note', async () => {
  const other = { author: 'ana', prompt: 'q1', reply: 'a1' }
  for (const [path, note] of [
    [fileWith(jsonLines([own(0), other])), 'output is taken from "reply"'],
    [folderWith({ 'a.json': [own(0)], 'b.json': [other] }), 'b.json has "author", "prompt", "reply"'],
  ]) {
    const { users, notes, revised } = await readDataset(path)
    expect([pairsByUser(users), revised]).toEqual([ana, false])
    expect(notes.join()).toContain(note)
  }
})

test('data.columns finds a header of any names, and a chosen column has no second role', async () => {
  const file = fileWith('A title\nWho;Response;What I wrote\nana;q0;a0\nana;q1;a1\n')
  await expect(readDataset(file)).rejects.toMatchObject({ known: { names: ['Who', 'Response', 'What I wrote'] } })
  const { users, notes } = await readDataset(file, {
    columns: { user: 'who', input: 'Response', output: 'What I wrote' },
  })
  expect([pairsByUser(users), notes]).toEqual([ana, []])
})

test.each([[rows(own)], ['user,input,output\nana,q0,a0']])(
  'a choice of a column that is not there is refused',
  async (content) => {
    for (const columns of [{ output: 'gold' }, { split: 'gold' }]) {
      await expect(readDataset(fileWith(content), { columns })).rejects.toMatchObject(
        refusal(/No column is called "gold".*Choose from: "user", "input", "output"/),
      )
    }
  },
)

test('null takes a role from a column that has its name', async () => {
  const file = fileWith(rows((n) => ({ ...own(n), split: 'test', instruction: 'Be brief.' })))
  await expect(readDataset(file)).rejects.toMatchObject(refusal(/data\.columns[^]*no history row/))
  expect(pairsByUser((await readDataset(file, { columns: { split: null, instruction: null } })).users)).toEqual(ana)
})

test("instructions with no user are refused, or read as one person's", async () => {
  const file = fileWith(rows((n) => ({ instruction: `q${n}`, context: n ? 'text' : '', response: `a${n}` })))
  await expect(readDataset(file)).rejects.toMatchObject(refusal(/missing: user.*set data\.columns\.user to null/))
  expect(pairsByUser((await readDataset(file, { columns: { user: null } })).users)).toEqual({
    'user 1': { history: [['q0', 'a0']], queries: [['q1\n\ntext', 'a1']] },
  })
})

test.each([
  [['[deleted]'], /may stand for several people.*"\[deleted\]"/],
  [['1.49755E+18'], /rounded number.*: 2$/],
  [['7', '7.0'], /"7" and "7\.0"/],
])('the user ids %j are doubted in a note', async (ids, note) => {
  const file = fileWith(ids.flatMap((user) => rows((n) => ({ ...own(n), user }))))
  expect((await readDataset(file)).notes).toEqual([expect.stringMatching(note)])
})

test.each([
  [{ file: 'a', columns: { input: 'text', output: 'text' } }, /"text" has two roles/],
  [{ file: 'a', columns: { messages: 'log', output: 'text' } }, /goes with "user" alone/],
  [{ file: 'a', columns: { outptu: 'text' } }, /Did you mean "output"/],
  [{ bank: 'a', encoding: 'utf-8' }, /are for a "file"/],
])('the data entry %j is refused', (entry, message) => {
  expect(() => validate(dataEntry, entry, 'The spec')).toThrow(message)
})

test('an entry without choices gains no key, so that its run keeps its identity', () => {
  expect(dataEntry.parse({ file: 'a' })).toStrictEqual({ file: 'a', seed: 1 })
})
