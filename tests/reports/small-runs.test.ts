// Runs with too little in them for every figure to be defined.
import { parse } from 'csv-parse/sync'
import { describe, expect, test } from 'vitest'
import { figureTable } from '../../src-main/figures/figure-table.ts'
import { isEstimate } from '../../src-main/figures/format.ts'
import type { Column, Report, Row, Table } from '../../src-main/figures/types.ts'
import { isFigureFormat, reportFormats } from '../../src-main/reports/formats/formats.ts'
import { renderReport } from '../../src-main/reports/formats/index.ts'
import { allKinds } from '../../src-main/runs/kinds.ts'
import { reportOf, runDocument } from '../../src-main/runs/report.ts'
import { openStudy, telltale } from '../studies/fixture.ts'
import { generatedBank, liveSpec, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { likeServer, likeSpec, threeAssistants } from '../support/likebench.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'
import { takePart } from '../support/studies.ts'

const unfit = /.{0,50}(\bundefined\b|NaN|\bInfinity\b|\[object ).{0,20}/g

/** From what a reader sees: the column's title and format, and the table's title. */
function rangeOf(table: Table, column: Column, row: Row): [number, number] {
  const format = column.format ?? row.format
  const heading = `${column.title} ${row.format ? row.cells.metric : ''}`
  if (format === 'count') return [0, Infinity]
  if (format === 'p' || column.title === 'R²') return [0, 1]
  if (/difference|margin|regret|gain|bias|change|lead|\bIR\b|position/i.test(heading))
    return format === 'percent' && !/gain|change/i.test(heading) ? [-1, 1] : [-8, 8]
  if (/\(%\)/.test(heading)) return [0, 100]
  if (format === 'percent' || /ROUGE|0 to 1/.test(heading)) return [0, 1]
  if (/1 to 5|^(Likability|Score|Mean) *$/.test(heading) || table.id === 'metrics-by-assistant') return [1, 5]
  return /cosine|similarity|percentile|spearman|kappa/i.test(heading) ? [-1, 1] : [-Infinity, Infinity]
}

function faultsOf(report: Report, json: object = {}) {
  const numbers = [...report.tables, ...report.figures.map(figureTable)].flatMap((table) =>
    table.rows.flatMap((row) =>
      table.columns.flatMap((column) => {
        const cell = row.cells[column.key]
        const [least, most] = rangeOf(table, column, row)
        const values = isEstimate(cell) ? [cell.low, cell.mean, cell.high] : [cell]
        return values
          .filter((value) => typeof value === 'number' && !(Number.isFinite(value) && value >= least && value <= most))
          .map((value) => `${table.id}, ${column.title}: ${value}`)
      }),
    ),
  )
  // A PDF is drawn from the SVG, and its library throws at a number that is not finite, so one stands for all.
  const texts = reportFormats
    .filter((format) => report.figures.length > 0 || !isFigureFormat(format))
    .flatMap((format) =>
      renderReport(format === 'pdf' ? { ...report, figures: report.figures.slice(0, 1) } : report, format),
    )
    .filter(({ encoding }) => !encoding)
    .flatMap(({ name, content }) => (content.match(unfit) ?? []).map((found) => `${name}: ${found}`))
  const rows = parse(renderReport(report, 'csv')[0].content, { columns: true })
  const normalised = rows
    .map((row) => Number(row.normalised_rouge_l ?? 0))
    .filter((value) => !(value >= 0 && value <= 1))
  const inJson: string[] = []
  JSON.stringify(json, (key, value) => {
    if (typeof value === 'number' && !Number.isFinite(value)) inJson.push(`JSON ${key}: ${value}`)
    return value
  })
  return [...numbers, ...texts, ...normalised, ...inJson]
}

const duels = (users: number) => {
  const { data, ...spec } = liveSpec({ methods: ['naive', 'knockout', 'id-tap'], seeds: [1, 2], rounds: 2 })
  return {
    ...spec,
    data: { ...data, users },
    models: { ...fakeModels, evaluator: fakeModels.judge },
    judgeCheckPairs: 1,
  }
}
const specs = {
  duels,
  likebench: (profiles: number) =>
    likeSpec({ cohort: { profiles, detail: 'brief' }, sessions: 2, assistants: threeAssistants.slice(0, 2) }),
  judges: (items: number) => ({ kind: 'judges', judges: [fakeModels.judge], judging: 'text', items }),
}
const models = [...likeServer.models, ...Object.values(fakeModels)]

describe.each(allKinds.map(({ name }) => name))('no export of %s is undefined, NaN or out of range', (kind) => {
  test('with one unit, with two, half finished or failed', async () => {
    const server = await useFakeServer({ models })
    const faults = {}
    async function check(name: string, units: number, signal?: AbortSignal) {
      const lab = scratchLab()
      const run = await runSpec(lab, specs[kind](units), signal)
      faults[name] = faultsOf(reportOf(lab.db, run, { published: true }), runDocument(lab.db, run))
      return run.status
    }
    expect(await check('one', 1)).toBe('finished')
    const before = server.requests.length
    expect(await check('two', 2)).toBe('finished')

    const stop = new AbortController()
    const last = server.requests.length + 0.7 * (server.requests.length - before)
    server.settings.reply = () => void (server.requests.length > last && stop.abort())
    expect(await check('half', 2, stop.signal)).not.toBe('finished')

    server.settings.reply = () => ' '
    await check('failed', 2)
    expect(faults).toEqual({ one: [], two: [], half: [], failed: [] })
  })
})

test('nor is one of a bank, whose ceiling and single seeds can beat the best mean', async () => {
  const lab = scratchLab()
  const data = { bank: writeJson(scratchFolder(), 'bank.json', generatedBank({ users: 2 })) }
  const run = await runSpec(lab, { kind: 'duels', data, methods: ['naive', 'random', 'oracle'], seeds: [1, 2, 3] })
  expect(faultsOf(reportOf(lab.db, run, { published: true }))).toEqual([])
})

test('nor is one of a study with nobody, one participant, or two and one who left', async () => {
  const design = { conditions: ['knockout', 'random'], rounds: 2, questions: [{ kind: 'scale', text: 'Good?' }] }
  const { call, study } = await openStudy(design, { reply: telltale })
  const faults = async () => faultsOf({ ...(await call('studies.report', { study })), tidy: [] })
  expect(await faults()).toEqual([])
  await takePart(call, study, { answers: [5] })
  expect(await faults()).toEqual([])
  await takePart(call, study, { answers: [1], choose: () => 'right' })
  await takePart(call, study, { choices: 1 })
  expect(await faults()).toEqual([])
})

test('the check itself finds an interval past 100%, and a word that should not be there', () => {
  const columns = [{ key: 'share', title: 'Accuracy', format: 'percent' as const }]
  const rows = [{ cells: { share: { mean: 0.9, low: 0.73, high: 1.07, n: 2 } } }]
  const tables = [{ id: 't', title: 'T', columns, rows, notes: [`n = ${Number.NaN}`] }]
  const faults = faultsOf({ title: 'R', provenance: '', warnings: [], tables, figures: [], tidy: [], manifest: {} })
  expect(faults).toEqual([
    't, Accuracy: 1.07',
    ...['txt', 'md', 'tex', 'html'].map((end) => expect.stringContaining(`r.${end}`)),
  ])
})
