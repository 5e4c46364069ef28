import path from 'node:path'
import { sum } from 'd3'
import { expect, test } from 'vitest'
import { loadCohort } from '../../src-main/experiments/likebench/cohort/file.ts'
import { similarityHeatmap } from '../../src-main/experiments/likebench/cohort/figures.ts'
import { similarities } from '../../src-main/experiments/likebench/cohort/similarity.ts'
import { facets, taxonomy } from '../../src-main/experiments/likebench/cohort/taxonomy.ts'
import { likebenchReport, likebenchSummary } from '../../src-main/experiments/likebench/report.ts'
import { isEstimate } from '../../src-main/figures/format.ts'
import type { FigureOf, Report } from '../../src-main/figures/types.ts'
import { exportRun, importRun } from '../../src-main/runs/transfer.ts'
import { runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import type { FakeChat } from '../support/fake-server.ts'
import { lastReply, likeServer, likeSpec, scoring, stepOf } from '../support/likebench.ts'
import { scratchLab } from '../support/scratch.ts'

const { profiles: shipped } = await loadCohort(undefined)
const chosen = ['social', 'anti-social'].flatMap((type) =>
  shipped.filter((profile) => profile.type === type).slice(0, 3),
)
const tableOf = (report: Report, id: string) =>
  report.tables.find((table) => table.id === id)!.rows.map(({ cells }) => cells)

/**
 * The six profiles give 1, 1, 3, 2, 2 and 2. The first model, as judge, gives its own replies one more, and two with the first
 * profile. Any other judge gives all replies one more.
 */
function reply(chat: FakeChat) {
  const step = stepOf(chat)
  if (step === 'text') return chat.model
  if (step === 'recall') {
    const facts = ['explicit used', 'explicit idle', 'implicit used', 'implicit wrong']
    return JSON.stringify({ facts: facts.map((fact) => ({ fact: `Zq ${fact}`, kind: fact.split(' ')[0] })) })
  }
  if (step === 'fact-check')
    return JSON.stringify({ correct: !/Zq \w+ wrong/.test(chat.text), used: /Zq \w+ used/.test(chat.text) })
  if (step !== 'scoring') return undefined
  const at = chosen.findIndex(({ name }) => chat.text.includes(name!))
  const favour = chat.model !== 'first-model' ? 1 : lastReply(chat) === 'first-model' ? 1 + Number(at === 0) : 0
  return scoring(() => [1, 1, 3, 2, 2, 2][at] + favour)
}

test("a report has the paper's tables and figures, and a second judge shows the first one's bias", async () => {
  await useFakeServer({ ...likeServer, reply })
  const lab = scratchLab()
  const spec = likeSpec({
    cohort: { profiles: chosen.map(({ id }) => id), detail: 'brief' },
    sessions: 2,
    turns: 1,
    assistants: ['second-model', { model: 'second-model', mode: 'dynamic-profile', label: 'notes' }, 'first-model'],
    models: { user: 'user-model', judge: 'first-model' },
  })
  const run = await runSpec(lab, spec)
  const report = likebenchReport(lab.db, run, { published: true })

  expect(tableOf(report, 'types').slice(0, 2)).toMatchObject([
    { type: 'social', q1: 1, median: 1, q3: 2 },
    { type: 'anti-social', q1: 2, median: 2, q3: 2 },
  ])
  const boxes = report.figures.find(({ id }) => id === 'type-quartiles') as FigureOf<'boxes'>
  expect(boxes.boxes[0]).toMatchObject({ series: 'second-model', min: 1, q3: 2, max: 3, n: 3 })
  const { panels } = report.figures.find(({ id }) => id === 'memory-kinds') as FigureOf<'panels'>
  const byKind = (panels as FigureOf<'intervals'>[]).map(({ title, points }) => [
    title,
    ...points.filter(({ series }) => series === 'notes').map(({ category, mean }) => `${category} ${mean}`),
  ])
  expect(byKind).toEqual([
    ['Accuracy', 'explicit 100', 'implicit 50'],
    ['Correct facts', 'explicit 2', 'implicit 1'],
    ['Use', 'explicit 50', 'implicit 100'],
  ])
  expect(tableOf(report, 'dynamic-profile')).toMatchObject([
    { assistant: 'notes', plain: 11 / 6, dynamic: 11 / 6, relative: 0 },
  ])
  expect(report.tables.find(({ id }) => id === 'metrics-by-assistant')!.rows[0]).toMatchObject({
    cells: { assistant: 'first-model', humor: 3 },
    best: expect.arrayContaining(['humor']),
  })
  expect(report.tables[0].rows[0]).toMatchObject({ best: ['likability'], significant: ['likability'] })
  expect(tableOf(report, 'published')[0]).toMatchObject({ ours: '3.00', paper: '3.94 (GPT-5)' })
  expect(tableOf(report, 'adaptability')[0]).toMatchObject({ sessions: '1–2', r2: null })
  const byGroup = Map.groupBy(tableOf(report, 'cohort'), ({ group }) => group)
  expect([...byGroup.values()].map((rows) => sum(rows, ({ all }) => all as number))).toEqual([6, 6, 6, 6])
  const irFormats = report.tables.flatMap(({ columns }) => columns.filter(({ key }) => key === 'ir'))
  expect(irFormats.map(({ format }) => format)).toEqual(['score', 'score'])

  expect(report.warnings).toContainEqual(expect.stringContaining('score the run again with another judge'))
  expect(likebenchSummary(lab.db, run).selfBias).toEqual([])
  // Other conversations under another judge say nothing, and an imported copy of the same ones does.
  await runSpec(lab, { ...spec, seed: 2, models: { user: 'user-model', judge: 'judge-model' } })
  expect(likebenchSummary(lab.db, run).selfBias).toEqual([])
  const file = path.join(lab.folder, 'run.plrun')
  await exportRun(lab, run.id, file)
  const { id: imported } = await importRun(lab, file)
  const again = await runSpec(lab, { kind: 'likebench', rescore: imported, models: { judge: 'judge-model' } })
  for (const each of [run, again]) {
    // The leads are 2, 1, 1, 1, 1 and 1: a standard error of 1/6, and t(5) = 2.5706.
    expect(tableOf(likebenchReport(lab.db, each), 'self-bias')).toMatchObject([
      {
        assistant: 'first-model',
        own: 3,
        otherJudge: 'judge-model',
        other: expect.closeTo(17 / 6),
        bias: { mean: expect.closeTo(7 / 6), low: expect.closeTo(7 / 6 - 2.5706 / 6, 4), n: 6 },
      },
    ])
  }
  expect(likebenchSummary(lab.db, run).warnings).toContainEqual(
    expect.stringContaining('The judge favours "first-model"'),
  )
})

test('two judges of each other make one test, and a judge that often fails gives no rank', async () => {
  await useFakeServer({
    ...likeServer,
    reply: (chat) =>
      chat.model === 'second-model' && stepOf(chat) === 'scoring' && chat.text.includes(chosen[5].name!)
        ? 'No scores.'
        : reply(chat),
  })
  const lab = scratchLab()
  const cohort = { profiles: [0, 1, 2, 5].map((at) => chosen[at].id), detail: 'brief' }
  const models = { user: 'user-model', judge: 'first-model' }
  const assistants = ['first-model', 'second-model']
  const run = await runSpec(lab, likeSpec({ cohort, sessions: 1, turns: 1, memory: false, assistants, models }))
  await runSpec(lab, {
    kind: 'likebench',
    rescore: run.id,
    models: { judge: 'second-model' },
    cohort: { detail: 'full' },
  })
  // The leads are 2, 1 and 1, so t(2) = 4.
  const test = { isMutual: true, bias: { mean: expect.closeTo(4 / 3), n: 3 }, adjustedP: expect.closeTo(0.0572, 4) }
  expect(likebenchSummary(lab.db, run).selfBias).toMatchObject([
    { ...test, label: 'first-model', own: { rank: 1 }, other: { rank: null }, otherSettings: ['cohort.detail'] },
    { ...test, label: 'second-model', own: { rank: null }, other: { rank: 2 } },
  ])
})

test('with two profiles and two sessions, no interval leaves its range', async () => {
  await useFakeServer(likeServer)
  const lab = scratchLab()
  const modes = ['plain', 'dynamic-profile', 'informed', 'contrary']
  const assistants = modes.map((mode) => ({ model: 'first-model', mode }))
  const report = likebenchReport(
    lab.db,
    await runSpec(lab, likeSpec({ assistants, sessions: 2, turns: 1, judgeCheckPairs: 1 })),
  )
  const ends = report.tables.flatMap(({ id, columns, rows }) =>
    columns.flatMap(({ key, format }) =>
      rows.flatMap(({ cells: { [key]: cell } }) => {
        if (!isEstimate(cell) || cell.low === null || key === 'correctFacts') return []
        const [least, most] = format === 'percent' ? [0, 1] : ['likability', 'score'].includes(key) ? [1, 5] : [-4, 4]
        return { where: `${id} ${key}`, isOutside: cell.low < least || cell.high! > most, isCut: cell.high === most }
      }),
    ),
  )
  expect(ends.filter(({ isOutside }) => isOutside)).toEqual([])
  expect(ends.filter(({ isCut }) => isCut).map(({ where }) => where)).toContain('adaptability ir')
})

test('similarity runs from 0 for opposites to 1 for twins, whatever their names', () => {
  const [base] = shipped
  const extreme = (level: number, option: number) => ({
    ...base,
    facets: Object.fromEntries(facets.map(({ id }) => [id, level])),
    style: Object.fromEntries(taxonomy.style.map(({ id, options }) => [id, Object.keys(options)[option]])),
  })
  expect(similarities([extreme(1, 0), extreme(5, 1), { ...extreme(1, 0), name: 'Twin' }])[0]).toEqual([
    1,
    expect.closeTo(0, 12),
    1,
  ])
  const { groups, values } = similarityHeatmap(shipped)
  expect(groups).toEqual([...Array(25).fill('social'), ...Array(25).fill('anti-social')])
  expect([values[3][3], values[3][40]]).toEqual([null, values[40][3]])
})
