import { readFileSync } from 'node:fs'
import { stringify } from 'csv-stringify/sync'
import { range } from 'd3'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { limits } from '../../src-main/foundation/limits.ts'
import { readDataset } from '../../src-main/datasets/read.ts'
import { fileWith, fixture, jsonLines, outputs, references, refusal } from './files.ts'

const rowsOf = (user: string, count: number) => range(count).map((n) => ({ user, input: `q${n}`, output: `a${n}` }))
const zoe = [
  { user: 'Zoë', input: 'a, b', output: '你好' },
  { user: 'Zoë', input: 'c', output: 'say "hi"\nand go' },
]

test.each(
  Object.entries({
    'plain CSV': 'user,input,output\nZoë,"a, b",你好\nZoë,c,"say ""hi""\nand go"\n',
    'a spreadsheet export':
      '\uFEFFsep=;\r\nMy notes;;\r\n;;\r\n User ID ;INPUT;Output;;\r\nZoë;a, b;你好;;\r\n;;;;\r\nZoë;c;"say ""hi""\r\nand go";;\r\n',
    'tabs and other column names':
      'id\tresponse\tprompt\tauthor\n1\t你好\ta, b\tZoë\n2\t"say ""hi""\nand go"\tc\tZoe\u0308',
    'spaces and a repeated header':
      'user, input, output\nZoë, "a, b", 你好\nuser, input, output\nZoë , c, "say ""hi""\nand go"',
    'JSON Lines with blank lines': `\uFEFF\r\n${jsonLines(zoe).replace('\n', '\r\n\r\n')}\r\n`,
    'fenced JSON Lines with a comment': `\`\`\`jsonl\n// notes\n${jsonLines(zoe)}\n\`\`\``,
    'a fenced array with a comment and a last comma': `\`\`\`json\n// notes\n${JSON.stringify(zoe).replace(/]$/, ',]')}\n\`\`\``,
    'JSON Lines with a last comma': jsonLines(zoe).replace(/}$/, ',}'),
    'a JSON array': JSON.stringify(zoe, null, 2),
    'indented JSON objects': zoe.map((row) => JSON.stringify(row, null, 2)).join('\n'),
  }),
)('%s gives the same user', async (_, text) => {
  expect(await readDataset(fileWith(text))).toMatchObject({
    format: 'table',
    skipped: [],
    users: [
      {
        id: 'Zoë',
        history: [{ input: 'a, b', output: '你好' }],
        queries: [{ input: 'c', target: { kind: 'reference', text: 'say "hi"\nand go' } }],
      },
    ],
  })
})

test.each([
  [2, 1],
  [5, 2],
  [30, 10],
])('of %i rows the first %i are history', async (rows, history) => {
  const [user] = (await readDataset(fileWith(rowsOf('a', rows)))).users
  expect(outputs(user)).toEqual(range(history).map((n) => `a${n}`))
  expect(references(user)).toEqual(range(history, rows).map((n) => `a${n}`))
})

test('a split column decides, and a query that repeats history is dropped', async () => {
  const text = 'user,input,output,Split\na,1,x,test\na,2,y,Query\na,3,z,\na,1,x,history\nb,1,x,history'
  const { users, skipped } = await readDataset(fileWith(text))
  expect(users.map((user) => [outputs(user), references(user)])).toEqual([[['z', 'x'], ['y']]])
  expect(skipped.map(({ first }) => first)).toEqual(['line 2', 'line 6'])
})

test('names that look alike stay apart, with a note that names them', async () => {
  const { totals, notes } = await readDataset(fileWith([...rowsOf('Ann', 2), ...rowsOf('ann.', 2)]))
  expect(totals.users).toBe(2)
  expect(notes).toEqual([expect.stringContaining('"Ann" and "ann."')])
})

test('skipped rows are counted with their reason and first line', async () => {
  const text = 'user,input,output\r\na,"1\r\n1",x\r\na,2,y\r\n\r\n,3,z\r\n,4,z\r\na,5\r\na,6,one, two\r\nb,1,x\r\n'
  expect((await readDataset(fileWith(text))).skipped).toEqual([
    { reason: expect.stringMatching(/^no user/), count: 2, first: 'line 6' },
    { reason: expect.stringMatching(/^no output/), count: 1, first: 'line 8' },
    { reason: expect.stringMatching(/^more cells/), count: 1, first: 'line 9' },
    { reason: expect.stringMatching(/only row/), count: 1, first: 'line 10' },
  ])
})

test.each(['lines', 'array'])('numeric ids too long for a double stay apart in JSON %s', async (shape) => {
  const ids = ['9007199254740992', '9007199254740993']
  const rows = ids.flatMap((id) => [1, 2].map((n) => `{"user": ${id}, "input": "q", "output": ${n}}`))
  const { users } = await readDataset(fileWith(shape === 'lines' ? rows.join('\n') : `[${rows}]`))
  expect(users.map((user) => user.id).toSorted()).toEqual(ids)
})

test.each<[string, () => unknown, RegExp]>([
  ['Windows-1252', () => Buffer.from('user,input,output\nZoë,a,b\nZoë,c,d', 'latin1'), /not UTF-8/],
  ['UTF-16', () => Buffer.from(`\uFEFF${jsonLines(zoe)}`, 'utf16le'), /not UTF-8/],
  ['an empty file', () => ' \n', /is empty/],
  ['a header alone', () => 'user,input,output\n', /has no rows/],
  ['a missing column', () => 'user,input\na,b', /user, input and output.*"user,input"/],
  ['a missing key', () => [{ user: 'a', input: 'b', text: 'c' }], /missing: output/],
  ['a column given twice', () => 'user,input,output,Output\na,b,c,d', /both "output" and "Output"/],
  ['a quote that swallows rows', () => 'user,input,output\na,1,"x\na,2,y\na,3,"z"\n', /on line 2 is not closed/],
  ['one row for each user', () => [...rowsOf('a', 1), ...rowsOf('b', 1)], /2 skipped: its user's only row/],
  ['a cut array', () => JSON.stringify(zoe).slice(0, -9), /stops short after item 1/],
  [
    'a cut Parquet file',
    () => readFileSync(fixture('longlamp-2/test-00000-of-00002.parquet')).subarray(0, 900),
    /as Parquet/,
  ],
  ['a deep array', () => '['.repeat(100_000), /nested more than 64/],
  ['a deep line', () => `{"a":${'['.repeat(100)}${']'.repeat(100)}}`, /line 1, is nested more than 64/],
  ['an endless line', () => `{"a":"${'x'.repeat(limits.rowCharacters)}`, /line 1, is longer than 32 MB/],
])('%s is refused with its cause', async (_, content, message) => {
  await expect(readDataset(fileWith(content()))).rejects.toMatchObject(refusal(message))
})

test('a larger sample starts with the smaller one, whatever the order of the file', async () => {
  const rows = range(200).flatMap((n) => rowsOf(`u${n}`, 2))
  const ids = async (content: unknown, users: number, seed: number) =>
    (await readDataset(fileWith(content), { users, seed })).users.map((user) => user.id)
  const five = await ids(rows, 5, 1)
  expect(five).toHaveLength(5)
  expect((await ids(rows.toReversed(), 500, 1)).slice(0, 5)).toEqual(five)
  expect(await ids(rows, 5, 2)).not.toEqual(five)
})

test('any text survives CSV, JSON Lines and a JSON array', async () => {
  const piece = fc.constantFrom('"', ',', ';', '\t', '|', '\n', ' ', '\\', '{', '[', '\u2028', 'é', '字', '😀', 'a')
  const text = fc.string({ unit: piece, maxLength: 12 })
  const property = fc.asyncProperty(
    fc.array(text, { minLength: 2, maxLength: 6 }),
    fc.constantFrom(',', ';', '\t', '|'),
    async (texts, delimiter) => {
      const rows = texts.map((each, n) => ({ user: 'a', input: 'q', output: `${each}${n}` }))
      for (const content of [stringify(rows, { header: true, delimiter }), jsonLines(rows), rows]) {
        const [user] = (await readDataset(fileWith(content))).users
        expect([...outputs(user), ...references(user)]).toEqual(rows.map((row) => row.output.trim()))
      }
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 60 })
})

test('characters and line ends that straddle chunks of the file are kept whole', async () => {
  const rows = range(3).map((n) => ({ user: 'a', input: 'q', output: `${n}${'字😀'.repeat(30_000)}` }))
  for (const content of [stringify(rows, { header: true }), jsonLines(rows), rows]) {
    expect(references((await readDataset(fileWith(content))).users[0])).toEqual([rows[1].output, rows[2].output])
  }
})

test('a damaged file is read or refused, and never crashes the reader', async () => {
  const names = [
    'table/writers.csv',
    'ultrachat/train.jsonl',
    'prefeval/choice-based.json',
    'lamp-4/dev_questions.json',
  ]
  const property = fc.asyncProperty(
    fc.constantFrom(...names),
    fc.nat(900),
    fc.nat(40),
    fc.constantFrom('', '"', '\n', '{', ']', ',', 'null'),
    async (name, at, cut, put) => {
      const text = readFileSync(fixture(name), 'utf8')
      const outcome = await readDataset(fileWith(text.slice(0, at) + put + text.slice(at + cut))).then(
        () => 'read',
        (error) => (error.name === 'InputError' ? 'refused' : error.stack),
      )
      expect(['read', 'refused']).toContain(outcome)
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 200 })
})

const mail = 'Let us meet on Friday at noon,\nand bring the signed papers.'

test.each([
  { input: `You wrote:\n> ${mail.replace('\n', '\n> ')}`, output: 'Will do.' },
  { input: 'Any news?', output: `As I said: ${mail.toUpperCase()}` },
])('a history row that quotes a reference is skipped: %j', async (quoting) => {
  const rows = [
    { input: 'Hello', output: 'Hi' },
    quoting,
    { input: 'When?', output: mail },
    { input: 'Hey', output: 'Hi' },
  ]
  const { users, skipped } = await readDataset(fileWith(rows.map((row) => ({ user: 'a', ...row }))))
  expect(users.map((user) => [outputs(user), references(user)])).toEqual([[['Hi'], [mail, 'Hi']]])
  expect(skipped).toMatchObject([{ reason: expect.stringContaining('quotes'), count: 1 }])
})

test('a user whose whole history quotes a reference gives up their place in the sample', async () => {
  const threads = range(9).flatMap((user) => [
    { user, input: `Re: ${mail}`, output: 'Will do.' },
    { user, input: 'When?', output: mail },
  ])
  const file = fileWith([...threads, ...rowsOf('clean', 2)])
  expect((await readDataset(file, { users: 1 })).users).toMatchObject([{ id: 'clean' }])
  expect((await readDataset(file)).totals).toEqual({ users: 1, queries: 1 })
})
