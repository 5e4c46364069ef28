import path from 'node:path'
import { range } from 'd3'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { readBank } from '../../src-main/datasets/bank.ts'
import { readYaml } from '../../src-main/foundation/yaml.ts'
import { validate } from '../../src-main/datasets/validate.ts'
import { hashData } from '../../src-main/datasets/fingerprint.ts'
import { inspectData } from '../../src-main/datasets/inspect.ts'
import { readDataset } from '../../src-main/datasets/read.ts'
import { cliJson, startCli } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'
import { sharedPath, withoutShared } from '../support/shared.ts'
import { fileWith, fixture, folderWith, refusal } from './files.ts'

const smallBank = () => ({
  format: 'persona-lab-bank',
  version: 1,
  name: 'small',
  source: 'a test',
  pools: [
    {
      id: 'p',
      personas: ['a', 'b'].map((id) => ({ id, text: id, embedding: [1, 0] })),
      queries: [{ id: 'q', input: 'Hello?', embedding: [0, 1], naive: 'Hi', responses: ['Hey', null] }],
    },
  ],
  users: [{ id: 'u', pool: 'p', history: [], queries: [{ query: 'q', reference: 'Yo' }] }],
})

test('a bank is read as written, and inspected as a bank', async () => {
  const file = fileWith(smallBank())
  expect(await readBank(file)).toEqual(smallBank())
  expect(await inspectData(file)).toMatchObject({
    bank: true,
    users: 1,
    queries: 1,
    preview: [{ queries: ['Hello?'] }],
  })
  await expect(readDataset(file)).rejects.toMatchObject(refusal(/as data\.bank/))
})

test.each<[RegExp, (bank: ReturnType<typeof smallBank>) => unknown]>([
  [/version 2 bank/, (bank) => (bank.version = 2)],
  [/not a response bank/, (bank) => (bank.format = 'other')],
  [/queries\[0\]\.responses: 1 responses for 2/, (bank) => bank.pools[0].queries[0].responses.pop()],
  [/queries\[0\]\.embedding: 3 numbers/, (bank) => bank.pools[0].queries[0].embedding.push(1)],
  [/personas\[1\]\.embedding: missing/, (bank) => Object.assign(bank.pools[0].personas[1], { embedding: null })],
  [/personas\[1\]\.id: "a" is used twice/, (bank) => (bank.pools[0].personas[1].id = 'a')],
  [/users\[0\]\.pool: no pool/, (bank) => (bank.users[0].pool = 'x')],
  [/has no query "x"/, (bank) => (bank.users[0].queries[0].query = 'x')],
])('a broken bank is refused with %s', async (message, damage) => {
  const bank = smallBank()
  damage(bank)
  await expect(readBank(fileWith(bank))).rejects.toMatchObject(refusal(message))
})

test.skipIf(withoutShared)('the shared bank has 36 users with 10 queries each', async () => {
  expect(await inspectData(sharedPath('data/banks/alpaca-styles.json'))).toMatchObject({ users: 36, queries: 360 })
})

test.each(['\uFEFF---\r\na: [1]\r\n', '{\n\t"a": [1]\n}'])('the document %j is read', async (text) => {
  expect(readYaml(fileWith(text), 100)).toEqual({ a: [1] })
})

test.each([
  ['a: 1\na: 2', /unique at line 2/],
  ['a: 1\n---\nb: 2', /2 documents/],
  ['# nothing', /is empty/],
  ['['.repeat(70), /nested more than 64/],
  ['a'.repeat(300), /limit/],
])('a bad document is refused (%#)', async (text, message) => {
  expect(() => readYaml(fileWith(text), 200)).toThrow(expect.objectContaining(refusal(message)))
})

const repeated = (count: number, item: (n: number) => string, separator = '\n') =>
  range(count).map(item).join(separator)

test.each([
  ['80,000 keys', repeated(80_000, (n) => `k${n}: 1`), /more than 200 keys in one place, by line 202\./],
  ['80,000 keys in braces', `{${repeated(80_000, (n) => `"k${n}":1`, ',')}}`, /more than 200 keys/],
  ['80,000 keys under a key', `a:\n${repeated(80_000, (n) => ` k${n}: 1`)}`, /more than 200 keys/],
  ['80,000 items', repeated(80_000, (n) => `- ${n}`), /more than 5000 items in one list/],
  ['2,000 aliases', repeated(2000, (n) => `- [&a${n} 1, *a${n}]`), /more than 1000 aliases, by line 1001\./],
  ['80,000 nested lists', '- '.repeat(80_000), /nested more than 64/],
])('a document with %s is refused where it passes the limit', async (_, text, message) => {
  expect(() => readYaml(fileWith(text), 1_000_000)).toThrow(expect.objectContaining(refusal(message)))
})

test('a document at the limits is read', async () => {
  const keys = `${repeated(200, (n) => `k${n}: ${n}`)}\n# The end.\n`
  expect(readYaml(fileWith(keys), 100_000)).toMatchObject({ k0: 0, k199: 199 })
  expect(readYaml(fileWith(range(5000)), 100_000)).toEqual(range(5000))
  expect(readYaml(fileWith(`${'['.repeat(64)}1${']'.repeat(64)}`), 200)).toHaveLength(1)
})

test('validation names the file and field, and suggests the near miss', () => {
  const schema = z.strictObject({ rounds: z.int().optional(), methods: z.array(z.enum(['naive', 'id-tap'])) })
  expect(() => validate(schema, { round: 1, methods: [] }, 'a.yaml')).toThrow(
    'a.yaml: unknown key "round". Did you mean "rounds"?',
  )
  expect(() => validate(schema, { methods: ['IDTAP'] }, 'a.yaml')).toThrow(/methods\[0\].*Did you mean "id-tap"/)
})

test("a fingerprint follows the bytes, LaMP's answers included, and not their place", async () => {
  const lamp = (answers: string) =>
    folderWith({ 'dev_questions.json': '[]', 'dev_outputs.json': answers, 'README.md': '' })
  const hash = await hashData(path.join(lamp('1'), 'dev_questions.json'))
  expect(await hashData(lamp('1'))).toBe(hash)
  expect(await hashData(path.join(lamp('2'), 'dev_questions.json'))).not.toBe(hash)
})

test("a table that is named like LaMP's answers is not passed over in silence", async () => {
  const table = 'user,input,output\na,One?,First\na,Two?,Second\n'
  const { notes } = await readDataset(folderWith({ 'survey_questions.csv': table, 'survey_outputs.csv': table }))
  expect(notes.join()).toContain('survey_outputs.csv')
})

test('inspect prints one document for a file, a list for several, and exits with 2 on bad input', async () => {
  const inspect = ['inspect', '--lab', scratchFolder()]
  const table = { format: 'table', users: 4, queries: 8, skipped: 0 }
  expect(await cliJson([...inspect, fixture('table')])).toMatchObject(table)
  expect(await cliJson([...inspect, fixture('table'), fixture('longlamp-2')])).toMatchObject([
    table,
    { format: 'longlamp-2' },
  ])
  expect(await startCli([...inspect, fileWith('nonsense')]).done).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no CSV header'),
  })
})
