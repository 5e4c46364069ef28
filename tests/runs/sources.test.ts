import { readFileSync } from 'node:fs'
import { range } from 'd3'
import { expect, test } from 'vitest'
import { hashData } from '../../src-main/datasets/fingerprint.ts'
import { hashOf } from '../../src-main/foundation/hash.ts'
import { loadSources } from '../../src-main/experiments/duels/sources.ts'
import { duelsSpec } from '../../src-main/experiments/duels/spec.ts'
import { planSpec } from '../../src-main/runs/plan.ts'
import { reportOf } from '../../src-main/runs/report.ts'
import { parseSpec } from '../../src-main/runs/spec.ts'
import { fileWith, fixture, folderWith, references, refusal } from '../datasets/files.ts'
import { duelRows, generatedBank, liveSpec, runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchLab } from '../support/scratch.ts'

const load = (data: unknown, rest = {}) => loadSources(duelsSpec.parse({ kind: 'duels', data, ...rest }))
const ids = ({ users }: { users: { id: string }[] }) => users.map(({ id }) => id).toSorted()

/** Four rows for each user, which start with the given word. */
const tableOf = (words: Record<string, string>) => ({
  file: fileWith(
    Object.entries(words).flatMap(([user, word]) =>
      range(4).map((n) => ({ user, input: 'Write.', output: `${word} note number ${n}` })),
    ),
  ),
})

test('skipped rows and notes reach the plan, the run and its report', async () => {
  await useFakeServer()
  const lab = scratchLab()
  const text = readFileSync(fixture('cases/unquoted-commas.csv'), 'utf8').replaceAll('ben,', 'anonymous,')
  const spec = liveSpec({ data: { file: fileWith(text) }, methods: ['naive'] })
  const warnings = expect.arrayContaining([
    'table: 8 rows skipped: more cells than the header has; put quotes around text that holds "," (first: line 4).',
    expect.stringMatching(/^table: Names that may stand for several people/),
  ])
  expect((await planSpec(lab, parseSpec(spec, 'The spec'), { pilot: false })).warnings).toEqual(warnings)
  const run = await runSpec(lab, spec)
  expect(run.manifest.warnings).toEqual(warnings)
  expect(reportOf(lab.db, run).warnings).toEqual(warnings)
})

test('a warning places a skipped row by its file, and names no folder', async () => {
  const file = folderWith({ 'a.csv': readFileSync(fixture('table/writers.csv')), 'b.csv': 'user,input,output\n,q,a' })
  const [{ warnings }] = await load({ file })
  expect(warnings).toEqual(['table: 1 row skipped: no user, or one that is not text (first: b.csv, line 2).'])
})

test("a bank's failed responses are among its warnings", async () => {
  const bank = generatedBank()
  Object.assign(bank.pools[0].queries[0], { naive: null })
  const [{ warnings }] = await load({ bank: fileWith(bank) })
  expect(warnings).toEqual(['generated: Responses whose generation failed: 1'])
})

test("a spec's columns and encoding reach the reader", async () => {
  const [source] = await load({
    file: fixture('cases/windows-1252.csv'),
    encoding: 'windows-1252',
    columns: { input: 'output', output: 'input' },
  })
  expect(source.users.flatMap(references)).toContain('Decline the lunch.')
})

test('German sentences with no word in common score 0', async () => {
  const lab = scratchLab()
  const run = await runSpec(lab, {
    kind: 'duels',
    data: { bank: fixture('cases/german-bank.json') },
    methods: ['naive'],
  })
  expect(duelRows(lab.db, run.id).answers).toMatchObject([0, 0].map((score) => ({ rouge_l: score, rouge_1: score })))
  expect(run.manifest.warnings).toContainEqual(expect.stringContaining('accented references'))
})

test('the same file is refused a second time, under any name or sample that overlaps', async () => {
  const file = fixture('table/writers.csv')
  const bank = fileWith(generatedBank())
  for (const data of [
    [{ file }, { file }],
    [
      { file, users: 3 },
      { file: fileWith(readFileSync(file)), name: 'copy', seed: 2, queries: 1 },
    ],
    [{ bank, users: 1 }, { bank }],
  ]) {
    await expect(load(data)).rejects.toMatchObject(refusal(/is the same file as .*count twice/))
  }
})

test('a data set of the same users is refused, whatever its container or form', async () => {
  for (const names of [
    ['cases/workbook.xlsx', 'cases/pandas-columns.json'],
    ['cases/workbook.xlsx', 'cases/decimal-ids.parquet'],
    ['prefeval/explicit.json', 'prefeval/persona-driven.json'],
  ]) {
    await expect(load(names.map((name) => ({ file: fixture(name) })))).rejects.toMatchObject(
      refusal(/every user of .* is also in/),
    )
  }
})

test('a user who is in two data sets, by name or by writing, counts in the first alone', async () => {
  const sources = await load([
    tableOf({ ana: 'Red', ben: 'Blue', 1: 'Pink' }),
    tableOf({ ana: 'Green', bob: 'Blue', 1: 'Pink', cleo: 'Grey' }),
  ])
  expect(sources.map(ids)).toEqual([['1', 'ana', 'ben'], ['cleo']])
  expect(sources[1].warnings).toEqual([expect.stringMatching(/^table \(2\): Users who are also in table.*"bob".*: 3$/)])
})

test('a person with one conversation in each of two logs counts once', async () => {
  const log = (topic: string, ...names: string[]) => ({
    file: fileWith(names.map((user) => ({ user, data: [topic, 'Yes?', user] }))),
  })
  const [, second] = await load([log('Rain', 'ana', 'ben'), log('Snow', 'ana', 'cleo')])
  expect(second.users.flatMap(references)).toEqual(['cleo'])
})

test('users who share only a serial number stay apart, with a warning', async () => {
  const second = tableOf({ P1: 'Green', P2: 'Grey' })
  const sources = await load([tableOf({ P1: 'Red', P2: 'Blue' }), second])
  expect(sources.map(ids)).toEqual([
    ['P1', 'P2'],
    ['P1', 'P2'],
  ])
  expect(sources[1]).toMatchObject({
    hash: await hashData(second.file),
    warnings: [expect.stringContaining('numbered like')],
  })
})

test('users of two published tasks stay apart, with a warning where they write alike', async () => {
  const [first, second] = await load(['lamp-4', 'lamp-5'].map((name) => ({ file: fixture(name) })))
  expect([first.users.length, second.users.length]).toEqual([4, 4])
  expect(second.warnings).toEqual([expect.stringMatching(/write like users of lamp-4.*: 4\./)])
})

// Version 0.1.0 computed these.
test.each([
  ['table', '9b52591e2c9a9fd36980a347750b6db4', '0de616b438ca324206b607ce03929f66'],
  ['lamp-4', '78449b6f3a743ea9f7d40a7eb5ca5a0f', '1da4955b4aff905ce3ba58452e8f294a'],
  ['longlamp-3', '00c218f5722ef3903d68c9ff192978b6', 'd33b2c352b9c180efe2c11a749844902'],
  ['prefeval/persona-driven.json', 'b33b9183162ec9972a0c52aba882f31a', '67029a483749eef7e49aa950d2f9cecf'],
  ['ultrachat', '7a8ab1cd2f8b4193e4bab82a9c2c027c', 'b3952d006a6c736ac3417b3e897d5b11'],
  ['ultrachat-200k', '9a6aaccc7341abcb6c290524ec90b77b', '623d4765f4321303b8e2e1492b696e22'],
  ['cases/unquoted-commas.csv', 'c5b0f71a1f4ff312f5e023f06eaa5392', '6058cc624117849c819279f4fd1c3afa'],
])('%s keeps its released hash and sample', async (name, hash, sample) => {
  const [source] = await load({ file: fixture(name), users: 3 })
  expect([source.hash, hashOf(source.name, source.tokenizer, source.users)]).toEqual([hash, sample])
  expect(source.revised).toBe(false)
})

test.each([
  'chats-with-user-id.jsonl',
  'content-parts.jsonl',
  'decimal-ids.parquet',
  'extra-preference-column.csv',
  'german-bank.json',
  'instruction-and-input.json',
  'python-nan.jsonl',
  'r-missing-values.csv',
])('%s, which version 0.1.0 read otherwise, is marked as revised', async (name) => {
  const file = fixture(`cases/${name}`)
  const [source] = await load(name.includes('bank') ? { bank: file } : { file })
  expect(source.revised).toBe(true)
})
