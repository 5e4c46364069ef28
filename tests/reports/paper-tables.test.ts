// The ID-TAP paper's tables, on scores whose statistics can be worked out by hand.
import { range } from 'd3'
import { expect, test } from 'vitest'
import { ablations, trajectories } from '../../src-main/experiments/duels/dashboards.ts'
import { duelReport } from '../../src-main/experiments/duels/report.ts'
import { loadResults } from '../../src-main/experiments/duels/scores/results.ts'
import { duelSummary } from '../../src-main/experiments/duels/scores/summary.ts'
import { drawFigure } from '../../src-main/figures/draw.ts'
import { compactTable } from '../../src-main/figures/figure-table.ts'
import { tableToLatex } from '../../src-main/figures/latex/table.ts'
import { renderReport } from '../../src-main/reports/formats/index.ts'
import { svgDocument } from '../../src-main/reports/formats/svg.ts'
import { saveRunDocument } from '../../src-main/store/runs.ts'
import { scratchLab } from '../support/scratch.ts'
import { storeRun, storeUser } from '../support/stored-run.ts'

const near = (value) => expect.closeTo(value, 6)
const tableOf = (report, id) => report.tables.find((table) => table.id === id)
const cellsOf = (report, id) => tableOf(report, id).rows.map(({ cells }) => cells)
const feedback = { judge: 'rouge', flip: 0 }

/** On news, id-tap leads pohf by about 0.2 with every user. On reviews, pohf leads by chance. */
function twoDatasets(changes = {}) {
  const { db } = scratchLab()
  const run = storeRun(db, ['id-tap', 'pohf', 'oracle'], changes)
  const scores = {
    news: [
      [0.4, 0.2],
      [0.5, 0.31],
      [0.6, 0.39],
    ],
    reviews: [
      [0.2, 0.4],
      [0.4, 0.3],
      [0.3, 0.3],
    ],
  }
  for (const [dataset, users] of Object.entries(scores)) {
    for (const [user, [own, other]] of users.entries()) {
      const timed = { rougeL: own, winRate: 1, algorithmMilliseconds: 200 * (user + 1), modelMilliseconds: 1600 }
      storeUser(
        db,
        { dataset, user: `u${user}` },
        { 'id-tap': [[timed]], pohf: [[{ rougeL: other, winRate: 0.5 }]], oracle: [[0.9]] },
      )
    }
  }
  return { db, run, report: duelReport(db, run) }
}

test('the main table is data sets by methods, with the best in bold and a star only where the test finds a difference', () => {
  const { report } = twoDatasets()
  const main = tableOf(report, 'main')
  expect(main.columns.map(({ title }) => title)).toEqual(['Data set', 'Metric', 'id-tap', 'pohf'])
  expect(main.rows.map(({ cells }) => [cells.dataset, cells['method:id-tap'], cells['method:pohf']])).toEqual([
    ['news', 1, near((0.5 + 0.62 + 0.65) / 3)],
    ['news', 1, 0.5],
    ['reviews', near(2.5 / 3), near(2.75 / 3)],
    ['reviews', 1, 0.5],
    ['Overall', near(5.5 / 6), near(4.52 / 6)],
    ['Overall', 1, 0.5],
  ])
  expect([main.rows[0], main.rows[2]]).toMatchObject([
    { best: ['method:id-tap'], significant: ['method:pohf'] },
    { best: ['method:pohf'], significant: [] },
  ])
  const latex = tableToLatex(main)
  expect(latex).toContain('\\textbf{1.0000} & 0.5900\\rlap{$^{*}$}')
  expect(latex).toMatch(
    /\\caption\{Normalised ROUGE-L and win rate .* Data: news, reviews\. Recorded .*\}\\label\{tab:main\}/,
  )
  expect(renderReport(report, 'markdown')[0].content).toContain('| **1.0000** | 0.5900\\* |')
  expect(report.tables[0].rows.find(({ cells }) => cells.label.startsWith('oracle')).best).toEqual([])
})

test('deviations and standard errors are over users, and the overall error is that of a mean of means', () => {
  const { db, run, report } = twoDatasets()
  const own = cellsOf(report, 'statistics-rougeL').filter(({ label }) => label === 'id-tap')
  expect(own).toMatchObject([
    { dataset: 'news', sd: near(0.1), se: near(0.1 / Math.sqrt(3)) },
    { dataset: 'reviews', sd: near(0.1) },
    { dataset: 'Overall', sd: null, se: near(Math.sqrt(0.02 / 3) / 2) },
  ])
  expect(duelSummary(db, run).methods[0].datasets[0].spread.rougeL).toEqual({ sd: own[0].sd, se: own[0].se })
})

test("latency is a live run's, and the paper's figures come only on request", () => {
  expect(
    twoDatasets()
      .report.tables.map(({ id }) => id)
      .filter((id) => /latency|published/.test(id)),
  ).toEqual([])
  const { db, run, report } = twoDatasets({ source: 'live' })
  expect(cellsOf(report, 'latency')[0]).toMatchObject({ algorithm: near(0.2), total: near(1), share: near(0.2) })
  const beside = tableOf(duelReport(db, run, { published: true }), 'published')
  expect(Object.fromEntries(beside.rows.map(({ cells }) => [cells.paper, cells.ours]))).toMatchObject({
    '0.2228': '0.4000',
    '0.2068': '0.3167',
    '13 of 14': '3 of 4',
    '7 of 7': '1 of 2',
    'about 4': '1',
    '7% to 22%': '20.0%',
  })
  expect(beside.columns.map(({ title }) => title)).toContain('Paper (other models and prompts)')
})

test('example personas are three different ones for each data set, and each panel is one data set', () => {
  const { report } = twoDatasets()
  const examples = cellsOf(report, 'example-personas')
  expect(new Set(examples.map(({ dataset, persona }) => `${dataset} ${persona}`)).size).toBe(6)
  expect(examples.filter(({ persona, text }) => !text.startsWith(`Persona ${persona}.`) || text.length > 602)).toEqual(
    [],
  )
  const panels = report.figures.find(({ id }) => id === 'panels-by-round')
  expect(panels.panels.map(({ title, points }) => [title, points[0].mean])).toEqual([
    ['news', near(0.5)],
    ['reviews', near(0.3)],
  ])
  // One row for each round, however many methods there are.
  expect(compactTable(report.figures[0]).rows).toHaveLength(2)
})

/** Keyword pools add 0.1, 0.2 and 0.3 for three users. A fourth has only a rephrased pool. */
function twoConstructions(db = scratchLab().db, id = 'given', labels = ['id-tap', 'pohf']) {
  const run = storeRun(db, labels, {
    id,
    identity: id,
    name: `Run ${id} with a name that is far too long to stand beside a line`,
  })
  const ways = ['rephrase', 'keywords']
  saveRunDocument(
    db,
    id,
    'conditions',
    ways.map((way) => ({ condition: way, values: { 'personas.construction': way }, feedback })),
  )
  for (const [at, condition] of ways.entries()) {
    for (const user of range(4 - at)) {
      const own = 0.2 + at * 0.1 * (user + 1) + (user === 3 ? 0.6 : 0)
      const scores = labels.map((label, rank) => [
        label,
        [[0, 0].map(() => ({ rougeL: [own, 0.1, 0.95][rank], similarity: 0.7 }))],
      ])
      storeUser(db, { run: id, condition, user: `u${user}` }, Object.fromEntries(scores))
    }
  }
  return { db, run, results: loadResults(db, run) }
}

test('the constructions are contrasted user by user', () => {
  const { db, run } = twoConstructions()
  const report = duelReport(db, run)
  // t = 2√3 on two degrees of freedom, where p = 1 − t / √(2 + t²).
  expect(cellsOf(report, 'constructions-rougeL')[0]).toMatchObject({
    pairs: 3,
    rephrase: near(0.2),
    keywords: near(0.4),
    difference: { mean: near(0.2) },
    p: near(1 - Math.sqrt(12 / 14)),
  })
  expect(cellsOf(report, 'constructions-exploration')[0]).toMatchObject({ keywords: 0.75, difference: { mean: 0 } })
  expect(cellsOf(report, 'constructions-similarity')).toMatchObject([{ pairs: 3 }])
})

test("an ablation's figures name their condition and data set, and follow the metric", () => {
  const { results } = twoConstructions()
  const { forest, byCondition } = ablations(results, { condition: 'keywords', dataset: 'news' }, 'similarity')
  expect(forest).toMatchObject({
    id: 'differences-similarity-keywords, news',
    title: 'Paired differences from id-tap: keywords, news',
    subject: expect.stringContaining('Data: news. Condition: keywords.'),
  })
  expect(byCondition).toMatchObject({ xLabel: 'Embedding similarity (cosine)' })
  expect(byCondition.points[0].mean).toBeCloseTo(0.7)
})

test('the same responses in two runs give the same curve, under whole names, and a missing curve is explained', () => {
  const { db, results } = twoConstructions()
  const other = twoConstructions(db, 'other', ['id-tap', 'pohf', 'scout']).results
  const compare = (scope, conditions?) => trajectories([results, other], scope, 'normalisedRougeL', conditions).byQuery
  const curves = (figure) => figure.points.filter(({ series, x }) => series.startsWith('id-tap') && x === 1)
  const figure = compare({ condition: 'keywords' })
  expect(curves(figure).map(({ mean }) => mean)).toEqual([near(0.4), near(0.4)])
  expect([figure.yLabel, figure.caption]).toEqual([
    expect.stringMatching(/^ROUGE-L/),
    expect.stringContaining('raw ROUGE-L'),
  ])
  const drawn = [...drawFigure(figure, svgDocument(), 900).svg.querySelectorAll('text')].map((text) => text.textContent)
  expect(drawn).toEqual(expect.arrayContaining([results, other].map(({ run }) => `id-tap · ${run.name}, keywords`)))

  expect(curves(compare({ condition: 'keywords' }, { other: 'rephrase' }))[1].mean).toBeCloseTo(0.35)
  expect(compare({ condition: 'rephrase', user: 'u3' }, { other: 'keywords' }).caption).toContain(
    'keywords has no curve here',
  )
})
