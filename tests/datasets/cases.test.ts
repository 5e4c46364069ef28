import { expect, test } from 'vitest'
import { decisionFor } from '../../src-main/datasets/inspect.ts'
import { readDataset } from '../../src-main/datasets/read.ts'
import { cliJson, startCli } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'
import { fixture, pairsByUser, refusal } from './files.ts'

const read = (name: string, choices = {}) => readDataset(fixture(`cases/${name}`), choices)

const ana = {
  history: [
    ['Tell the team that the meeting is off.', 'No meeting on Friday, back on Monday.'],
    ['Thank the café for the cake.', 'Lovely cake – thanks, café!'],
  ],
  queries: [
    ['Ask for the budget.', 'Could you send the budget over?'],
    ['Decline the lunch.', 'Can’t make lunch, sorry.'],
  ],
}
const ben = {
  history: [
    ['Report the broken printer.', 'Printer is dead again.'],
    ['Book the small room.', 'Small room, 3 pm, please.'],
  ],
  queries: [
    ['Chase the invoice.', 'Invoice still unpaid. Any news?'],
    ['Welcome the new starter.', 'Welcome aboard, glad to have you.'],
  ],
}

test.each([
  ['extra-preference-column.csv', {}],
  ['pandas-columns.json', {}],
  ['python-nan.jsonl', {}],
  ['workbook.xlsx', {}],
  ['windows-1252.csv', { encoding: 'windows-1252' }],
  ['response-and-reference.csv', { columns: { output: 'reference' } }],
])('%s with %j is the table of Ana and Ben', async (name, choices) => {
  const data = await read(name, choices)
  expect(data).toMatchObject({ format: 'table', skipped: [], notes: [] })
  expect(pairsByUser(data.users)).toEqual({ ana, ben })
})

test.each([
  ['response-and-reference.csv', /both "response" and "reference" could be the output.*data\.columns/],
  ['windows-1252.csv', /not UTF-8.*data\.encoding.*windows-1252/],
  ['bare-quotes.tsv', /quotes join lines 2 to 4/],
])('%s is refused with its cause and remedy', async (name, message) => {
  await expect(read(name)).rejects.toMatchObject(refusal(message))
})

test('ids that Parquet holds as decimals keep every digit', async () => {
  const { users } = await read('decimal-ids.parquet')
  expect(pairsByUser(users)).toEqual({ '1497549923779084388': ana, '1497549923779084389': ben })
})

test("Alpaca's instruction leads each input, and stands alone where there is none", async () => {
  const { users, skipped } = await read('instruction-and-input.json')
  const each = {
    history: [
      ['Shorten this.\n\nThe lift is out of order until Monday.', 'Lift is off till Monday.'],
      ['Greet the team.', 'Morning all.'],
    ],
    queries: [
      ['Translate into French.\n\nGood morning', 'Bonjour'],
      ['Make this polite.\n\nMove your car.', 'Could you move your car?'],
    ],
  }
  expect([pairsByUser(users), skipped]).toEqual([{ ana: each, ben: each }, []])
})

test("R's NA is no user and no text", async () => {
  const { users, skipped } = await read('r-missing-values.csv')
  expect(pairsByUser(users)).toEqual({
    ana: { history: [ana.history[1]], queries: [ana.queries[0]] },
    ben: { history: [ben.history[0]], queries: ben.queries },
  })
  expect(skipped).toEqual([
    { reason: expect.stringMatching(/^no user: NA/), count: 2, first: 'line 2' },
    { reason: expect.stringMatching(/^no output: NA/), count: 1, first: 'line 5' },
  ])
})

test('conversations with the same user id are one user', async () => {
  const { format, users, skipped } = await read('chats-with-user-id.jsonl')
  const walker = (days: number[]) => ({
    history: days.map((day) => ['', `Plan a walk number ${day}.`]),
    queries: days.map((day) => [`Try the river path ${day}.`, `Too muddy, pick another one for day ${day}.`]),
  })
  expect([format, skipped]).toEqual(['chat-log', []])
  expect(pairsByUser(users)).toEqual({ ana: walker([0, 1, 2]), ben: walker([3, 4, 5]) })
})

test('text in a list of parts is read', async () => {
  const users = Object.values(pairsByUser((await read('content-parts.jsonl')).users))
  expect(users).toHaveLength(3)
  expect(users).toContainEqual({
    history: [['', 'Plan a walk number 2.']],
    queries: [['Try the river path 2.', 'Too muddy, pick another one for day 2.']],
  })
})

test('ShareGPT is read', async () => {
  const { format, users } = await read('sharegpt.jsonl')
  expect([format, ...Object.values(pairsByUser(users))]).toEqual([
    'sharegpt',
    { history: [['', 'Plan a walk.']], queries: [['Try the river path.', 'Too muddy, pick another.']] },
  ])
})

test('a file that needs a choice still tells the form what there is to choose from', async () => {
  expect(await decisionFor(fixture('cases/response-and-reference.csv'), {})).toMatchObject({
    names: ['user', 'input', 'response', 'reference'],
    columns: { user: 'user', input: 'input' },
    rivals: { output: ['response', 'reference'] },
  })
  expect(await decisionFor(fixture('cases/windows-1252.csv'), {})).toMatchObject({ isText: true, names: [] })
  expect(await decisionFor(fixture('cases/german-bank.json'), {})).toBeNull()
})

test('inspect shows the columns taken, and its flags choose them and the encoding', async () => {
  const inspect = (name: string, ...flags: string[]) => [
    'inspect',
    '--lab',
    scratchFolder(),
    fixture(`cases/${name}`),
    ...flags,
  ]
  const { stdout } = await startCli(inspect('response-and-reference.csv', '--columns', 'output=reference,split=')).done
  expect(stdout).toContain('columns  user = user, input = input, output = reference\n  unused   response\n')
  expect(await cliJson(inspect('windows-1252.csv', '--encoding', 'windows-1252'))).toMatchObject({
    container: 'CSV with semicolons',
    columns: { user: 'user', input: 'input', output: 'output' },
    users: 2,
    queries: 4,
  })
  expect(await startCli(inspect('windows-1252.csv', '--encoding', 'ansi')).done).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('encoding: not a known encoding'),
  })
})
