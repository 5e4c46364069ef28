import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { flatRollup, mean, sum } from 'd3'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { dispatcher } from '../../src-main/api/dispatch.ts'
import { createRoutes } from '../../src-main/api/routes.ts'
import { exportTable, listTables, openTable } from '../../src-main/runs/data-tables.ts'
import { runDocument } from '../../src-main/runs/report.ts'
import { exportRun, importRun } from '../../src-main/runs/transfer.ts'
import { openLab } from '../../src-main/store/lab.ts'
import { getRun } from '../../src-main/store/runs.ts'
import { cliJson } from '../support/cli.ts'
import { startFakeServer } from '../support/fake-server.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'
import { readTableFile, tableFormats } from '../support/table-files.ts'
import { awkwardTexts, storeTroubledRuns, troubledBank, troubledServer } from '../support/troubled-runs.ts'

const lab = openLab(mkdtempSync(path.join(tmpdir(), 'persona-lab-')))
let runs: Awaited<ReturnType<typeof storeTroubledRuns>>
let generations: number

beforeAll(async () => {
  const server = await startFakeServer(troubledServer)
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value)
  runs = await storeTroubledRuns(lab)
  generations = server.requests.filter(({ model }) => model === 'first-model').length
  await server.stop()
})
afterAll(async () => {
  await lab.close()
  rmSync(lab.folder, { recursive: true })
})

async function rowsOf(run: { id: string }, table: string, format = 'jsonl', from = lab) {
  const out = path.join(scratchFolder(), `table.${format}`)
  const { rows: count } = await exportTable(from, { run: run.id, table, out })
  const rows = await readTableFile(out)
  expect(rows).toHaveLength(count)
  return rows
}
const documentOf = (run, from = lab) => runDocument(from.db, getRun(from.db, run.id)) as ReturnType<typeof JSON.parse>

/** Averages within the last key first, and leaves out what has no value. */
function nestedMean(rows, column: string, [key, ...inner]: string[]) {
  if (!key) return mean(rows, (row) => row[column])
  return mean(
    flatRollup(
      rows,
      (group) => nestedMean(group, column, inner),
      (row) => row[key],
    ),
    ([, value]) => value,
  )
}
const closeTo = (value: number | null) => (value === null ? undefined : expect.closeTo(value, 12))

/** A copy of a run in a lab of its own, to be altered. */
async function copyOf(run: { id: string }) {
  const [other, file] = [scratchLab(), path.join(scratchFolder(), 'run.plrun')]
  await exportRun(lab, run.id, file)
  return { other, copy: await importRun(other, file) }
}

test('every table of every run has the same rows in all three formats', async () => {
  for (const run of Object.values(runs)) {
    for (const { name } of listTables(lab, run.id)) {
      const [csv, jsonl, parquet] = await Promise.all(tableFormats.map((format) => rowsOf(run, name, format)))
      expect(jsonl.length > 0, `${name}`).toBe(run !== runs.bank || name !== 'calls')
      expect(csv).toEqual(jsonl)
      expect(parquet).toEqual(jsonl)
    }
  }
})

test.each(['bank', 'live'])('the answers of a %s run give the means and failures of its report', async (name) => {
  const rows = await rowsOf(runs[name], 'answers')
  for (const { label, condition, metrics, normalisedRougeL, failures, metricFailures, answers } of documentOf(
    runs[name],
  ).methods) {
    const own = rows.filter((row) => row.method === label && (row.condition ?? '') === condition)
    expect([own.length, own.filter(({ status }) => status === 'failed').length]).toEqual([answers, failures])
    expect(own.filter(({ metricCause }) => metricCause?.includes('metric.mjs'))).toHaveLength(metricFailures)
    for (const [metric, estimate] of Object.entries({ ...metrics, normalisedRougeL }))
      expect(nestedMean(own, metric, ['dataset', 'user', 'query']), `${metric}`).toEqual(closeTo(estimate.mean))
  }
  const failed = rows.filter(({ status }) => status === 'failed')
  expect(failed.length).toBeGreaterThan(0)
  for (const row of failed) expect(row).toMatchObject({ cause: expect.any(String), response: null, rougeL: null })
  expect(rows.filter(({ status, response }) => status === 'scored' && !response)).toEqual([])
})

test('a bank’s tables hold its texts whole, and its swept key', async () => {
  const { pools, users } = troubledBank()
  const [answers, duels, personas] = await Promise.all(
    ['answers', 'duels', 'personas'].map((name) => rowsOf(runs.bank, name)),
  )
  for (const row of answers.filter(({ status }) => status === 'scored')) {
    const { input, naive, responses } = pools[0].queries[row.query - 1]
    expect(row).toMatchObject({
      source: 'recorded',
      condition: `feedback.flip = ${row['feedback.flip']}`,
      input,
      reference: users.find(({ id }) => id === row.user)!.queries[row.query - 1].reference,
      response: row.method === 'naive' ? naive : responses[row.persona],
      reds: row.response.match(/red/g)?.length ?? null,
    })
    expect(row.metricCause ?? '').toMatch(row.reds === null ? /TypeError/ : /^$/)
  }
  for (const row of duels) {
    const { responses } = pools[0].queries[row.query - 1]
    expect([row.championResponse, row.challengerResponse]).toEqual([responses[row.champion], responses[row.challenger]])
  }
  expect(duels.map((row) => row.challengerResponse)).toEqual(expect.arrayContaining(awkwardTexts))
  expect(duels).toHaveLength(sum(answers, (row) => row.duels))
  expect(personas.map(({ text }) => text).slice(0, 10)).toEqual(pools[0].personas.map(({ text }) => text))
})

test('a coin’s verdict is a tie, noise is marked, and the duels give the report’s curve', async () => {
  const rows = await rowsOf(runs.bank, 'duels')
  for (const row of rows) {
    const lead = Math.sign(row.championRougeL - row.challengerRougeL) * (row.reversed ? -1 : 1)
    const hasFailed = row.champion === 9 || row.challenger === 9
    expect(row.verdict).toBe(hasFailed ? 'none' : ['challenger', 'tie', 'champion'][lead + 1])
    expect(row.byCoin).toBe(row.verdict === 'tie')
    expect(row.observed).toMatch(row.byCoin ? /^(champion|challenger)$/ : row.verdict)
    expect(row.cause).toBe(hasFailed ? 'a response failed' : null)
  }
  expect(new Set(rows.map(({ verdict }) => verdict)).size).toBe(4)
  expect([...new Set(rows.filter(({ reversed }) => reversed).map((row) => row['feedback.flip']))]).toEqual([0.3])

  const { condition, byRound } = documentOf(runs.bank).methods.find(({ label }) => label === 'knockout')
  const last = rows.filter((row) => row.method === 'knockout' && row.condition === condition && row.round === 8)
  expect(nestedMean(last, 'returnedRougeL', ['user', 'query'])).toEqual(closeTo(byRound[7]))
})

test.each(['bank', 'live'])('the preferences of a %s run are its duels with a winner, and no others', async (name) => {
  const [duels, preferences] = await Promise.all(['duels', 'preferences'].map((table) => rowsOf(runs[name], table)))
  const expected = duels.flatMap(({ input, verdict, championResponse: a, challengerResponse: b }) =>
    verdict === 'champion' ? [[input, a, b]] : verdict === 'challenger' ? [[input, b, a]] : [],
  )
  expect(preferences.map(({ prompt, chosen, rejected }) => [prompt, chosen, rejected])).toEqual(expected)
  expect(preferences.filter(({ chosen, rejected }) => !chosen || !rejected || chosen === rejected)).toEqual([])
})

test('LikeBench’s turns and facts give its report’s means, and keep failures apart from NA', async () => {
  const [turns, facts] = await Promise.all(['turns', 'facts'].map((table) => rowsOf(runs.likebench, table)))
  for (const { label, likability, byMetric, memory, turns: counts } of documentOf(runs.likebench).assistants) {
    const own = turns.filter(({ assistant }) => assistant === label)
    const { complete, ...seven } = byMetric
    for (const [column, estimate] of Object.entries({ likability, ...seven, 'metrics.complete': complete }))
      expect(nestedMean(own, column, ['profile', 'seed', 'session']), `${column}`).toEqual(closeTo(estimate.mean))
    for (const status of ['failed', 'unanswered'])
      expect(own.filter((row) => row.status === status)).toHaveLength(counts[status])
    const recalled = facts.filter(({ assistant }) => assistant === label)
    expect(nestedMean(recalled, 'correct', ['profile', 'seed'])).toEqual(closeTo(memory.all.accuracy.mean))
  }
  const first = (status: string) => turns.find((row) => row.status === status)
  const unscored = { likability: null, emotion: null, notApplicable: null }
  expect(first('failed')).toMatchObject({ ...unscored, cause: 'scoring: invalid-output', reply: expect.any(String) })
  expect(first('unanswered')).toMatchObject({ ...unscored, cause: 'reply: empty-reply', reply: null })
  expect(turns.find(({ notApplicable }) => notApplicable?.includes('humor'))).toMatchObject({
    status: 'scored',
    humor: null,
  })
  expect(facts.at(-1)).toMatchObject({ assistant: 'second-model', status: 'unanswered', fact: null, correct: null })
})

test('a half-scored conversation is marked, with a warning, and the complete ones give the report', async () => {
  const { other, copy } = await copyOf(runs.likebench)
  other.db.exec(`DELETE FROM likebench_scorings WHERE seed = 2 AND session = 3; UPDATE runs SET status = 'paused'`)
  const turns = (await rowsOf(copy, 'turns', 'jsonl', other)).filter(({ assistant }) => assistant === 'first-model')
  expect(turns.map(({ complete }) => complete)).toEqual(turns.map(({ seed }) => seed === 1))
  expect(turns.at(-1).status).toBe('pending')
  const counted = nestedMean(
    turns.filter(({ complete }) => complete),
    'likability',
    ['profile', 'seed', 'session'],
  )
  expect(counted).toEqual(closeTo(documentOf(copy, other).assistants[0].likability.mean))
  const { warnings } = await exportTable(other, { run: copy.id, table: 'calls', out: `${other.folder}/calls.csv` })
  expect(warnings).toEqual([
    expect.stringContaining('is not finished'),
    expect.stringContaining('does not hold the calls'),
  ])
})

test('a judge’s items give its accuracy, and the calls are those that the server got', async () => {
  const items = await rowsOf(runs.judges, 'items')
  expect(items).toMatchObject(
    [1, 2, 1].map((label, at) => ({ label, input: 'Help.', output1: awkwardTexts[at], output2: 'Well.' })),
  )
  expect(mean(items, (row) => row.accuracy)).toEqual(closeTo(documentOf(runs.judges).judges[0].sets[0].accuracy.mean))

  const calls = await rowsOf(runs.likebench, 'calls')
  expect(calls.filter(({ model }) => model === 'first-model')).toHaveLength(generations)
  expect(calls).toContainEqual(expect.objectContaining({ status: 'failed', cause: 'empty-reply' }))
  const { reply } = (await rowsOf(runs.likebench, 'turns'))[0]
  expect(JSON.parse(calls.find((call) => call.reply === reply).request).messages).toHaveLength(2)
})

test('an imported run has the same rows, and an open table outlasts the deletion of its run', async () => {
  const { other, copy } = await copyOf(runs.bank)
  const table = openTable(other, copy.id, 'duels')
  other.db.exec('DELETE FROM runs; DELETE FROM duels')
  const rows = [...table.rows].map((row) => row.slice(1))
  table.close()
  expect(rows).toEqual((await rowsOf(runs.bank, 'duels')).map((row) => Object.values(row).slice(1)))
})

test('a wrong table, a wrong ending or a cancelled export leaves the old file as it was', async () => {
  const folder = scratchFolder()
  const wanted = { run: runs.bank.id, table: 'duels', out: path.join(folder, 'old.csv') }
  writeFileSync(wanted.out, 'old')
  await expect(exportTable(lab, { ...wanted, table: 'turns' })).rejects.toThrow(
    'Choose one of: answers, duels, preferences, personas, calls.',
  )
  await expect(exportTable(lab, { ...wanted, out: `${folder}/old.xlsx` })).rejects.toThrow('.csv, .jsonl or .parquet')
  const stop = new AbortController()
  const progress = ({ done }) => done === 2 && stop.abort(new Error('Cancelled.'))
  await expect(exportTable(lab, wanted, { progress, signal: stop.signal })).rejects.toThrow('Cancelled.')
  expect([readdirSync(folder), readFileSync(wanted.out, 'utf8')]).toEqual([['old.csv'], 'old'])
})

test('the command and the route write the same file', async () => {
  const [id, folder] = [runs.bank.id, scratchFolder()]
  const [printed, answer] = await Promise.all([
    cliJson(['export', id, '--table', 'preferences', '--out', `${folder}/a.parquet`, '--lab', lab.folder]),
    dispatcher(createRoutes(lab))(
      'runs.exportTable',
      { id, table: 'preferences', path: `${folder}/b.parquet` },
      'researcher',
    ),
  ])
  expect(printed).toMatchObject({
    run: id,
    table: 'preferences',
    columns: expect.arrayContaining([{ name: 'chosen', type: 'text' }]),
  })
  expect(answer).toEqual({ ok: true, value: { ...printed, out: `${folder}/b.parquet` } })
  expect(readFileSync(`${folder}/a.parquet`)).toEqual(readFileSync(`${folder}/b.parquet`))
})
