import { readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { InputError } from '../../src-main/foundation/errors.ts'
import { deleteRun } from '../../src-main/runs/registry.ts'
import { reportOf, runDocument } from '../../src-main/runs/report.ts'
import { listSamples } from '../../src-main/runs/samples.ts'
import { exportRun, importRun } from '../../src-main/runs/transfer.ts'
import { listRuns } from '../../src-main/store/runs.ts'
import { writeOversizedRun } from '../bench/oversized-inputs.ts'
import { duelRows, generatedBank, liveSpec, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { rowsWithNothingBehind } from '../support/reports.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

const likebench = {
  kind: 'likebench',
  cohort: { profiles: 2 },
  sessions: 2,
  turns: 2,
  assistants: [fakeModels.generator],
  models: { user: fakeModels.judge },
  judgeCheckPairs: 1,
}

async function exported(spec: object) {
  const lab = scratchLab()
  const run = await runSpec(lab, spec)
  const file = path.join(scratchFolder(), 'run.plrun')
  await exportRun(lab, run.id, file)
  return { lab, run, file }
}

const bankSpec = () => ({
  kind: 'duels',
  data: { bank: writeJson(scratchFolder(), 'bank.json', generatedBank()) },
  methods: ['naive', 'knockout'],
})
const rewrite = (file: string, change: (text: string) => string) =>
  writeFileSync(file, gzipSync(change(gunzipSync(readFileSync(file)).toString())))

test.each([
  ['duels', liveSpec()],
  ['likebench', likebench],
])('an exported %s run rebuilds every table and figure with no model', async (_, spec) => {
  const server = await useFakeServer()
  const { lab, run, file } = await exported(spec)
  await server.stop()
  const elsewhere = scratchLab()
  const imported = await importRun(elsewhere, file)

  const [{ tables, figures }, rebuilt] = [reportOf(lab.db, run), reportOf(elsewhere.db, imported)]
  expect(imported).toMatchObject({ status: 'finished', origin: 'imported' })
  expect(figures.length).toBeGreaterThan(0)
  // A row of the judge check names the run that holds its texts.
  expect(rebuilt).toMatchObject(JSON.parse(JSON.stringify({ tables, figures }).replaceAll(run.id, imported.id)))
  expect(rowsWithNothingBehind(rebuilt)).toEqual([])
  expect(gunzipSync(readFileSync(file)).toString()).not.toContain(process.cwd())
  expect((await importRun(elsewhere, file)).id).toBe(imported.id)
})

test('imported results never stand in for local ones, and leave with their run', async () => {
  const spec = bankSpec()
  const { lab, run, file } = await exported(spec)
  rewrite(file, (text) => text.replaceAll(/"rougeL","value":[\d.]+/g, '"rougeL","value":1'))
  const elsewhere = scratchLab()
  const imported = await importRun(elsewhere, file)
  const own = await runSpec(elsewhere, spec)
  expect(duelRows(elsewhere.db, own.id)).toEqual(duelRows(lab.db, run.id))

  deleteRun(elsewhere, imported.id)
  expect(elsewhere.db.prepare('SELECT count(*) FROM personas').pluck().get()).toBe(12)
  expect(duelRows(elsewhere.db, own.id)).toEqual(duelRows(lab.db, run.id))
})

test.each([
  ['a newer format', (text) => text.replace(/"version":\d+/, '"version":999'), /format 999, from a newer Persona Lab/],
  ['a foreign table', (text) => `${text}["studies",{"id":"x"}]\n`, /unknown table/],
  ['calls that it does not announce', (text) => `${text}["calls",{"key":"x"}]\n`, /does not announce/],
  ['a row of the wrong type', (text) => text.replace('"seed":1', '"seed":"one"'), /cannot be imported/],
  ['a missing parent', (text) => text.replace(/^\["pools".*\n/m, ''), /FOREIGN KEY/],
  ['a broken curve', (text) => text.replace('"by_round":"[', '"by_round":"[\\"x\\",'), /cannot be imported/],
  ['no run', (text) => text.split('\n')[0], /holds no run/],
])('a file with %s is refused, and changes nothing', async (_, change, message) => {
  const { file } = await exported(bankSpec())
  rewrite(file, change)
  const lab = scratchLab()
  await expect(importRun(lab, file)).rejects.toThrow(message)
  expect(listRuns(lab.db)).toEqual([])
})

const withoutLastRows = (text: string) => text.split('\n').slice(0, -6).join('\n')

test('a file that lacks its last five rows is refused by its stated counts', async () => {
  const { file } = await exported(bankSpec())
  rewrite(file, withoutLastRows)
  // Four users, two methods and one seed.
  await expect(importRun(scratchLab(), file)).rejects.toThrow(/incomplete.* 3 rows of "run_trials", and should have 8/)
})

test.each([
  ['its last five rows', 'duels', withoutLastRows],
  ['an answer', 'duels', (text) => text.replace(/^\["answers".*\n/m, '')],
  ['a scoring', 'likebench', (text) => text.replace(/^\["likebench_scorings".*\n/m, '')],
])('a file with no counts that lacks %s is refused by its spec', async (_, kind, change) => {
  const file = path.join(scratchFolder(), 'run.plrun')
  writeFileSync(file, readFileSync(listSamples().find(({ id }) => id === kind)!.file))
  rewrite(file, (text) => change(text.replace(/^(.*),"rows":\{.*?\}/, '$1')))
  await expect(importRun(scratchLab(), file)).rejects.toThrow(/incomplete/)
})

test('a small file that unpacks past the limit is refused for that, before any row is read', async () => {
  const file = path.join(scratchFolder(), 'run.plrun')
  await writeOversizedRun(file)
  await expect(importRun(scratchLab(), file)).rejects.toThrow(/unpacks to more than 2 GB/)
})

test('a cut file and a file of another kind are bad input', async () => {
  const { file } = await exported(bankSpec())
  writeFileSync(file, readFileSync(file).subarray(0, -200))
  await expect(importRun(scratchLab(), file)).rejects.toThrow(InputError)
  writeFileSync(file, 'user,input,output\n')
  await expect(importRun(scratchLab(), file)).rejects.toThrow(InputError)
})

test('both shipped samples open, finished and labelled', async () => {
  const lab = scratchLab()
  const runs = []
  for (const { file } of listSamples()) runs.push(await importRun(lab, file, 'sample'))
  expect(runs).toMatchObject([
    { kind: 'duels', status: 'finished', origin: 'sample', source: 'recorded' },
    { kind: 'likebench', status: 'finished', origin: 'sample', source: 'live' },
  ])
})

test('the LikeBench sample of version 0.1.0 opens with the figures that its manual gave', async () => {
  const lab = scratchLab()
  const run = await importRun(lab, path.join(import.meta.dirname, 'fixtures', 'likebench-format-5.plrun'))
  const { assistants } = runDocument(lab.db, run)
  expect(assistants.map(({ likability }) => likability.mean.toFixed(2))).toEqual(['2.34', '2.37', '2.38'])
})
