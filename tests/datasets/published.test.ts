import { readFileSync } from 'node:fs'
import { range } from 'd3'
import { expect, test } from 'vitest'
import { readDataset } from '../../src-main/datasets/read.ts'
import { sharedPath, withoutShared } from '../support/shared.ts'
import { fileWith, fixture, folderWith, jsonLines, outputs, references, refusal } from './files.ts'

const articles = (author: string, numbers: number[]) =>
  numbers.map((n) => ({ id: n, title: `${author} ${n}`, text: `Story ${n} by ${author}` }))
const question = (id: unknown, profile: unknown[], rest = {}) => ({
  id,
  input: 'Generate a headline for the following article: Own story',
  output: `Own ${id}`,
  profile,
  ...rest,
})

test.each([
  ['lamp-4', "After a year of repairs the town's park opened its doors on Monday."],
  ['lamp-5', "After a year of repairs the town's park opened its doors on Monday."],
  ['longlamp-2', 'Title: A study of one park'],
  ['longlamp-3', 'Product: A toy park\nRating out of 5: 1'],
  ['longlamp-4', 'Summary: News of the park'],
])('%s has ten history entries, then its own record and the later entries as queries', async (format, secondInput) => {
  const data = await readDataset(fixture(format))
  expect(data).toMatchObject({ format, totals: { users: 4, queries: 12 }, skipped: [], notes: [] })
  const terse = data.users.find((user) => user.history[0].output === 'The bridge is open again.')!
  expect(terse.history).toHaveLength(10)
  expect(references(terse)).toEqual(['theatre', 'park', 'clinic'].map((topic) => `The ${topic} is open again.`))
  expect(terse.queries[1].input).toBe(secondInput)
})

test.each([
  [3, 3, 1],
  [9, 5, 5],
  [10, 10, 1],
  [40, 10, 10],
])('a profile of %i entries gives %i of history and %i queries', async (entries, history, queries) => {
  const [user] = (await readDataset(fileWith([question(1, articles('a', range(entries)))]))).users
  expect([user.history.length, user.queries.length, user.queries[0].input]).toEqual([history, queries, 'Own story'])
})

test('no reference occurs in history, even where the profile repeats it', async () => {
  const long = 'A headline that is long enough to be distinctive'
  const profile = [
    { title: long.toUpperCase(), text: 'Own story' },
    { title: 'Roundup', text: `As we wrote: ${long}.` },
    { title: null, text: 'Untitled' },
    ...articles('a', [0, 1, 2, 3, 4, 0, 5]),
  ]
  const { users, notes } = await readDataset(fileWith([question(1, profile, { output: long })]))
  expect(outputs(users[0])).toEqual(['a 0', 'a 1', 'a 2', 'a 3', 'a 4'])
  expect(references(users[0])).toEqual([long, 'a 5'])
  expect(notes).toEqual([expect.stringMatching(/repeat.*: 3$/), expect.stringMatching(/empty.*: 1$/)])
})

test('rows of one author are one user, and co-authors stay two', async () => {
  const { users, skipped } = await readDataset(
    fileWith([
      question('long', articles('a', range(300))),
      question('earlier', articles('a', range(12))),
      question('shuffled', articles('a', range(1, 301).toReversed())),
      question('co-author', [...articles('a', range(4)), ...articles('b', range(40))]),
      question('x', articles('c', range(6)), { user_id: 7 }),
      question('y', articles('d', range(6)), { user_id: '7' }),
    ]),
  )
  expect(users.map((user) => user.id).toSorted()).toEqual(['7', 'co-author', 'long'])
  expect(skipped).toEqual([{ reason: expect.stringMatching(/already counted/), count: 3, first: 'item 2' }])
})

test('a LaMP split with no outputs takes its queries from the profiles, and says so', async () => {
  const { totals, notes } = await readDataset(fileWith(readFileSync(fixture('lamp-4/dev_questions.json'))))
  expect(totals).toEqual({ users: 4, queries: 8 })
  expect(notes).toEqual([expect.stringMatching(/no answer.*: 4$/)])
})

test('two splits in a folder keep their own answers and users, with a note', async () => {
  const split = (name: string) => ({
    [`${name}_questions.json`]: [question(1, articles(name, [1]))],
    [`${name}_outputs.json`]: { golds: [{ id: '1', output: `Gold ${name}` }] },
  })
  const { users, notes } = await readDataset(folderWith({ ...split('dev'), ...split('train') }))
  expect(users.flatMap(references).toSorted()).toEqual(['Gold dev', 'Gold train'])
  expect(notes).toEqual([expect.stringMatching(/dev, train are read together/)])
})

test('a pattern names some of the shards', async () => {
  expect((await readDataset(fixture('longlamp-3/test-00000-*'))).totals.users).toBe(3)
})

test.each(['ultrachat', 'ultrachat-200k'])("%s hides the user's last message, whoever speaks last", async (format) => {
  const data = await readDataset(fixture(format))
  expect(data).toMatchObject({ format, totals: { users: 4, queries: 4 } })
  expect(data.users).toContainEqual({
    id: expect.any(String),
    history: [
      { input: '', output: 'The bridge is open again.' },
      { input: 'Yes, it reopened on Monday.', output: 'The library is open again.' },
    ],
    queries: [
      { input: 'It did, and so did the ferry.', target: { kind: 'reference', text: 'The ferry is open again.' } },
    ],
  })
})

test('each unusable conversation is counted with its reason', async () => {
  const chats = [
    ['a', 'b', 'c'],
    ['a', 'b'],
    ['a', 'b', 'A'],
    ['a', 'b', ' '],
  ].map((data) => ({ data }))
  const { totals, skipped } = await readDataset(fileWith(`${jsonLines(chats)}\n{"data": ["cut`))
  expect(totals.users).toBe(1)
  expect(skipped.map(({ first, reason }) => `${first}: ${reason}`)).toEqual(
    [/^line 2: fewer/, /^line 3: .*already occurs/, /^line 4: .*empty/, /^line 5: .*not valid JSON/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  )
})

test.each(['choice-based', 'persona-driven'])("PrefEval's %s form shows no hidden field", async (form) => {
  const items = JSON.parse(readFileSync(fixture(`prefeval/${form}.json`), 'utf8'))
  const hidden = { preference: 'SECRET', explanation: 'SECRET', aligned_op: 'SECRET', persona: 'SECRET', fix: 'SECRET' }
  const { format, users } = await readDataset(fileWith(items.map((item: object) => ({ ...item, ...hidden }))))
  expect(format).toBe(`prefeval-${form}`)
  const visible = JSON.stringify(
    users.map(({ id, history, queries }) => [id, history, queries.map(({ input }) => input)]),
  )
  expect(visible).toContain('Planes frighten me')
  expect(visible).not.toContain('SECRET')
  expect(users.map((user) => user.queries[0].target)).toEqual(Array(3).fill({ kind: 'preference', text: 'SECRET' }))
})

test("PrefEval's explicit form has the stated preference as history", async () => {
  const { users } = await readDataset(fixture('prefeval/explicit.json'))
  expect(users.map((user) => user.history)).toContainEqual([{ input: 'I eat no meat.', output: '' }])
})

test("PrefEval's turns are in numeric order", async () => {
  const turns = '{"10": {"user": "c"}, "2": {"user": "b"}, "1": {"user": "a"}}'
  const { users } = await readDataset(fileWith(`[{"preference": "p", "question": "q", "conversation": ${turns}}]`))
  expect(users[0].history.map((turn) => turn.input)).toEqual(['a', 'b', 'c'])
})

test.each([
  ['prefeval', /3 formats[^]*prefeval-explicit: .*explicit\.json/],
  ['lamp-4/dev_outputs.json', /Name the questions file/],
  ['nowhere.json', /nowhere\.json does not exist/],
])('%s is refused with the next step', async (name, message) => {
  await expect(readDataset(fixture(name))).rejects.toMatchObject(refusal(message))
})

test.skipIf(withoutShared).each([
  ['explicit_preference', 'prefeval-explicit'],
  ['implicit_preference/choice-based', 'prefeval-choice-based'],
  ['implicit_preference/persona-driven', 'prefeval-persona-driven'],
])('every item of the real %s is a user of its own', async (folder, format) => {
  const items = ['education_learning_styles.json', 'travel_hotel.json'].flatMap((name) =>
    JSON.parse(readFileSync(sharedPath('data/prefeval', folder, name), 'utf8')),
  )
  const data = await readDataset(sharedPath('data/prefeval', folder))
  expect(data).toMatchObject({ format, skipped: [] })
  expect(new Set(data.users.map((user) => user.id)).size).toBe(items.length)
  expect(data.users.flatMap(references).toSorted()).toEqual(items.map((item) => item.preference.trim()).toSorted())
})

test.skipIf(withoutShared).each(['ultrachat_small.jsonl', 'ultrachat_chunk_eval.jsonl'])(
  "the references of the real %s are its users' last messages",
  async (name) => {
    const file = sharedPath('data/ultrachat', name)
    const last = readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) =>
        JSON.parse(line)
          .messages.findLast(({ role }: { role: string }) => role === 'user')
          .content.trim(),
      )
    expect((await readDataset(file)).users.flatMap(references).toSorted()).toEqual(last.toSorted())
  },
)
