import { expect, test } from 'vitest'
import { queryFigure } from '../../src-main/experiments/duels/figures.ts'
import { duelReport } from '../../src-main/experiments/duels/report.ts'
import { responsePage } from '../../src-main/experiments/duels/inspector/responses.ts'
import { loadResults } from '../../src-main/experiments/duels/scores/results.ts'
import { duelSummary } from '../../src-main/experiments/duels/scores/summary.ts'
import { InputError } from '../../src-main/foundation/errors.ts'
import { saveRunDocument } from '../../src-main/store/runs.ts'
import { scratchLab } from '../support/scratch.ts'
import { storeRun, storeUser } from '../support/stored-run.ts'
import cases from '../statistics/fixtures/scipy-cases.json' with { type: 'json' }

const near = (value) => expect.closeTo(value, 7)
const tableOf = (report, id) => report.tables.find((table) => table.id === id)
const column = (table, key) => table.rows.map(({ cells }) => cells[key])

function runOf(labels, changes = {}) {
  const { db } = scratchLab()
  const run = storeRun(db, labels, changes)
  return { db, run, add: (place, given) => storeUser(db, place, given) }
}

test('seeds and queries are averaged within a user first, and a failure is counted but never scored', () => {
  const { db, run, add } = runOf(['id-tap'])
  // Queries average to 0.2 and 0.6, so this user has 0.4, although the three scores average to 0.33.
  add(
    { user: 'a' },
    {
      'id-tap': [
        [0.1, 0.6],
        [0.3, null],
      ],
    },
  )
  add({ user: 'b' }, { 'id-tap': [[0.8], [0.8]] })
  add({ user: 'c' }, { 'id-tap': [[null], [null]] })
  const [summary] = duelSummary(db, run).methods
  expect(summary).toMatchObject({
    users: 2,
    failures: 3,
    answers: 8,
    byRound: [near(0.6), near(0.6)],
    byQuery: [near(0.5), near(0.6)],
  })
  // The t interval is 0.6 ± 2.54, which is cut to the scores that are possible.
  expect(summary.rougeL).toEqual({ mean: near(0.6), low: 0, high: 1, n: 2 })
  const report = duelReport(db, run)
  expect(column(report.tables[0], 'failures')).toEqual([3])
  expect(tableOf(report, 'failures').rows[0].cells).toMatchObject({ cause: 'The reply was cut off.', answers: 3 })
  expect(report.tidy.filter((row) => row.status === 'failed').map((row) => row.rouge_l)).toEqual([null, null, null])
})

test('methods are paired on the queries that both completed', () => {
  const { db, run, add } = runOf(['naive', 'id-tap'])
  add({ user: 'a' }, { naive: [[0.2, 0.9]], 'id-tap': [[0.5, null]] })
  add({ user: 'b' }, { naive: [[null, 0.1]], 'id-tap': [[0.0, 0.2]] })
  add({ user: 'c' }, { naive: [[null, 0.1]], 'id-tap': [[0.7, null]] })
  expect(duelSummary(db, run).comparisons).toMatchObject([
    { label: 'naive', against: 'id-tap', difference: { mean: near(-0.2), n: 2 } },
  ])
})

test("a report's interval and p-value are SciPy's, and Holm's family leaves out the ceiling", () => {
  const { a, b, p, difference, interval } = cases.paired[2]
  const { db, run, add } = runOf(['oracle', 'pohf', 'knockout', 'id-tap'])
  for (const [user, score] of a.entries()) {
    add(
      { user: `u${user}` },
      { oracle: [[1]], pohf: [[score]], knockout: [[b[user] + (user % 2 ? 0.01 : -0.01)]], 'id-tap': [[b[user]]] },
    )
  }
  const report = duelReport(db, run)
  const { rows } = tableOf(report, 'comparisons-rougeL')
  expect(rows.map(({ cells }) => cells.label)).toEqual(['pohf', 'knockout'])
  expect(rows[0].cells).toMatchObject({
    p: near(p),
    adjustedP: near(2 * p),
    difference: { low: near(difference[0]), high: near(difference[1]) },
  })
  expect(report.tables[0].rows.find(({ cells }) => cells.label === 'pohf').cells.rougeL).toMatchObject({
    low: near(interval[0]),
    high: near(interval[1]),
  })
})

test('the oracle is a ceiling: last in the table, not the normaliser, and refused as a reference', () => {
  const { db, run, add } = runOf(['oracle', 'naive', 'id-tap'])
  const scores = (...values) => [values.map((rougeL) => ({ rougeL, oracle: 0.8 }))]
  add({}, { oracle: scores(0.8, 0.8, 0.8), naive: scores(0.1, 0.4, 0), 'id-tap': scores(0.4, 0.3, 0) })
  const report = duelReport(db, run)
  expect(column(report.tables[0], 'label')).toEqual(['id-tap', 'naive', 'oracle (ceiling)'])
  expect(column(report.tables[0], 'normalisedRougeL')).toMatchObject([
    { mean: near(0.875) },
    { mean: near(0.625) },
    undefined,
  ])
  expect(column(tableOf(report, 'other-scores'), 'regret')[0].mean).toBeCloseTo(0.8 - 0.7 / 3)
  expect(() => duelReport(db, run, { against: 'oracle' })).toThrow(/is a ceiling.*naive, id-tap/)
  expect(() => duelReport(db, run, { against: 'idtap' })).toThrow(InputError)
})

test('data sets weigh equally, with the interval of Welch', () => {
  // Moved to where ROUGE-L lies.
  const moved = (values) => values.map((value) => value + 0.5)
  const [strata, interval] = [cases.strata[1].strata.map(moved), moved(cases.strata[1].interval)]
  const { db, run, add } = runOf(['id-tap'])
  strata.forEach((scores, dataset) =>
    scores.forEach((score, user) => add({ dataset: `d${dataset}`, user: `u${user}` }, { 'id-tap': [[score]] })),
  )
  const [{ rougeL, datasets }] = duelSummary(db, run).methods
  expect(rougeL).toEqual({
    mean: near((interval[0] + interval[1]) / 2),
    low: near(interval[0]),
    high: near(interval[1]),
    n: 43,
  })
  expect(datasets).toMatchObject([
    { dataset: 'd0', users: 3 },
    { dataset: 'd1', users: 40 },
  ])
})

test('the table across data sets has a column for each, and a data set on which a method always failed is called out', () => {
  const { db, run, add } = runOf(['id-tap', 'pohf'])
  add({ dataset: 'news' }, { 'id-tap': [[0.2]], pohf: [[null]] })
  add({ dataset: 'reviews' }, { 'id-tap': [[0.6]], pohf: [[0.3]] })
  const report = duelReport(db, run)
  const { columns, rows } = tableOf(report, 'across-datasets-rougeL')
  expect([columns.map(({ title }) => title), ...rows.map(({ cells }) => columns.map(({ key }) => cells[key]))]).toEqual(
    [
      ['Method', 'news', 'reviews', 'Overall'],
      ['id-tap', 0.2, 0.6, 0.4],
      ['pohf', null, 0.3, 0.3],
    ],
  )
  expect(report.warnings).toEqual([
    expect.stringContaining('1 of 4 answers failed'),
    expect.stringContaining('not ranked'),
    expect.stringContaining('Every answer of pohf failed on news'),
  ])
})

test('one user has a mean but no interval or test, and no user has nothing', () => {
  const { db, run, add } = runOf(['naive', 'id-tap'], { status: 'paused' })
  expect(duelSummary(db, run)).toEqual({ methods: [], comparisons: [], corrected: null, warnings: [] })
  expect(duelReport(db, run).provenance).toMatch(/Incomplete \(paused\), with 0 users/)
  add({}, { naive: [[0.1, 0.2]], 'id-tap': [[0.5, 0.3]] })
  const { methods, comparisons } = duelSummary(db, run)
  expect(methods[1].rougeL).toEqual({ mean: 0.4, low: null, high: null, n: 1 })
  expect(comparisons).toMatchObject([{ p: null, adjustedP: null }])
})

test("a sweep's conditions stay apart, and each flags the metric that is its feedback", () => {
  const { db, run, add } = runOf(['id-tap'])
  const planned = ['rouge', 'model'].map((judge) => ({ condition: `by ${judge}`, feedback: { judge, flip: 0.15 } }))
  saveRunDocument(db, run.id, 'conditions', planned)
  add({ condition: 'by model' }, { 'id-tap': [[{ rougeL: 0.2, winRate: 1 }]] })
  add({ condition: 'by rouge' }, { 'id-tap': [[{ rougeL: 0.6, winRate: 0 }]] })
  expect(duelSummary(db, run).methods).toMatchObject([
    { condition: 'by rouge', rougeL: { mean: 0.6 } },
    { condition: 'by model', rougeL: { mean: 0.2 } },
  ])
  const { tables, figures, provenance } = duelReport(db, run)
  expect(tables[0].notes.filter((note) => note.startsWith('†'))).toEqual([
    expect.stringMatching(/ROUGE.*under by rouge/),
    expect.stringMatching(/win rate.*under by model/),
  ])
  expect(figures.filter(({ id }) => id.startsWith('by-round')).map(({ yLabel }) => yLabel.includes('†'))).toEqual([
    true,
    false,
  ])
  expect(provenance).toMatch(/Recorded.*simulated.*15% of verdicts reversed/)
})

test("exploration is a user's distinct challengers over duels, and time is per duel", () => {
  const { db, run, add } = runOf(['id-tap', 'naive'])
  const answer = { rougeL: 0.5, algorithmMilliseconds: 6, modelMilliseconds: 500 }
  // The challengers are 1, 2 on the first query and 2, 3 on the second.
  add({}, { 'id-tap': [[answer, answer]], naive: [[0.1, 0.3]] })
  expect(duelSummary(db, run).methods).toMatchObject([
    { explorationRate: { mean: 0.75 }, algorithmMsPerRound: 3, modelMsPerRound: 250, generationsPerQuery: 3 },
    { explorationRate: { mean: null }, algorithmMsPerRound: null, modelMsPerRound: null, generationsPerQuery: 1 },
  ])
  expect(tableOf(duelReport(db, run), 'exploration-margin').rows[0].cells).toMatchObject({
    baseline: 'naive',
    margin: { mean: near(0.3) },
  })
})

test('the judge check and its warnings are shown, and damaged stored JSON is named', () => {
  const { db, run, add } = runOf(['id-tap'])
  const table = { id: 'judge-check', title: 'Judge check', columns: [], rows: [{ cells: { judge: 'j' } }], notes: [] }
  saveRunDocument(db, run.id, 'judge-check', { table, warnings: ['A coin.'] })
  expect(duelReport(db, run)).toMatchObject({ warnings: ['A coin.'], tables: [{ id: 'results' }, table] })
  saveRunDocument(db, run.id, 'judge-check', { table: { ...table, rows: 7 }, warnings: [] })
  expect(() => duelReport(db, run)).toThrow(/"judge-check" of run given is damaged/)
  add({}, { 'id-tap': [[{ rougeL: 0.1, byRound: ['high'] }]] })
  expect(() => duelSummary(db, run)).toThrow(/id-tap for user "u" are damaged/)
})

test("a point on a curve opens that round's responses, and a comparison opens both methods' to the queries that both completed", () => {
  const { db, run, add } = runOf(['id-tap', 'naive'])
  add(
    {},
    {
      'id-tap': [
        [
          { rougeL: 0.5, byRound: [0.1, 0.5] },
          { rougeL: 0.4, byRound: [0.3, 0.4] },
        ],
      ],
      naive: [[0.2, null]],
    },
  )
  const report = duelReport(db, run)
  const open = (selection) => responsePage(db, run.id, { ...selection, order: 'best', page: 1 }).items
  const [point] = report.figures[0].points
  expect(point).toMatchObject({ x: 1, mean: near(0.2) })
  expect(open(point.selection)).toMatchObject([
    { query: 2, responses: [{ rougeL: 0.3, excerpt: expect.stringContaining('Response 2.') }] },
    { query: 1, responses: [{ rougeL: 0.1, excerpt: expect.stringContaining('Response 1.') }] },
  ])
  expect(
    open(tableOf(report, 'comparisons-rougeL').rows[0].selection).map(({ responses }) =>
      responses.map(({ rougeL }) => rougeL),
    ),
  ).toEqual([[0.2, 0.5]])
  expect(open(tableOf(report, 'failures').rows[0].selection)).toMatchObject([
    { query: 2, responses: [{ cause: 'The reply was cut off.' }] },
  ])
})

test('beside another method, responses can be ordered by their lead', () => {
  const { db, run, add } = runOf(['id-tap', 'naive'])
  add({}, { 'id-tap': [[0.9, 0.3, 0.5, 0.6]], naive: [[0.8, 0.0, null, 0.7]] })
  const queries = (order) =>
    responsePage(db, run.id, { label: 'id-tap', against: 'naive', order, page: 1 }).items.map(({ query }) => query)
  expect([queries('ahead'), queries('behind')]).toEqual([
    [2, 1, 4, 3],
    [4, 1, 2, 3],
  ])
})

test('every row and mark of a report leads to responses', () => {
  const { db, run, add } = runOf(['id-tap', 'pohf', 'oracle'])
  for (const condition of ['a', 'b'])
    for (const dataset of ['x', 'y'])
      add({ condition, dataset }, { 'id-tap': [[0.3, 0.2]], pohf: [[0.1, 0.2]], oracle: [[0.5, 0.5]] })
  const { tables, figures } = duelReport(db, run)
  // An example persona opens that persona.
  const scored = tables.filter(({ id }) => id !== 'example-personas')
  const marks = [
    ...scored.flatMap(({ rows }) => rows),
    ...figures.flatMap((figure) => figure.panels ?? figure).flatMap(({ points }) => points),
  ]
  expect(marks.length).toBeGreaterThan(100)
  expect(
    marks.filter(
      ({ selection }) => !selection || responsePage(db, run.id, { ...selection, order: 'user', page: 1 }).total === 0,
    ),
  ).toEqual([])
})

// Wilson's intervals: 5 of 5 is [0.5655, 1], and 4 of 5 is [0.3755, 0.9638].
test.each([
  { wins: [[1, 1, 1, 1, 1]], mean: 1, low: 0.5655, high: 1 },
  { wins: [[0, 0, 0, 0, 0]], mean: 0, low: 0, high: 1 - 0.5655 },
  { wins: [[1, 1, 1, 1, 0]], mean: 0.8, low: 0.3755, high: 0.9638 },
  { wins: [[1, 1, 1, 0.5, 0.5]], mean: 0.8, low: 0.3755, high: 0.9638 },
  {
    wins: [
      [1, 1, 1, 1, 1],
      [1, 1, 1, 1, 0],
    ],
    mean: 0.9,
    low: 0.9 - Math.hypot(1 - 0.5655, 0.8 - 0.3755) / 2,
    high: 0.9 + (0.9638 - 0.8) / 2,
  },
])("the win rate of users with $wins has Wilson's interval, in tables and curves", ({ wins, mean, low, high }) => {
  const { db, run, add } = runOf(['id-tap'])
  for (const [dataset, users] of wins.entries())
    for (const [user, win] of users.entries())
      add({ dataset: `d${dataset}`, user: `u${user}` }, { 'id-tap': [[{ rougeL: 0.5, winRate: win }]] })
  const expected = {
    mean: near(mean),
    low: expect.closeTo(low, 3),
    high: expect.closeTo(high, 3),
    n: wins.flat().length,
  }
  const [table] = duelReport(db, run).tables
  expect(column(table, 'winRate')).toEqual([expected])
  expect(table.notes.join()).toContain('Wilson')
  expect(queryFigure(loadResults(db, run), { condition: '' }, 'winRate')).toMatchObject({
    points: [expected],
    caption: expect.stringContaining('Wilson'),
  })
})

test('responses cut short are shown as a share where known, with a warning above 5%', () => {
  const { db, run, add } = runOf(['id-tap', 'naive'])
  const answers = (rougeL, cut) => [
    Array.from({ length: 20 }, (_, query) => ({ rougeL, cutShort: Number(query < cut) })),
  ]
  add({}, { 'id-tap': answers(0.5, 2), naive: answers(0.2, 1) })
  const { tables, warnings, tidy } = duelReport(db, run)
  expect(column(tables[0], 'cutShort')).toEqual([0.1, 0.05])
  expect(warnings).toEqual([expect.stringContaining('looped: id-tap (10.0%). ')])
  expect(tidy.slice(0, 3).map((row) => row.cut_short)).toEqual([1, 1, 0])

  const bank = runOf(['id-tap'])
  bank.add({}, { 'id-tap': [[0.5]] })
  const replayed = duelReport(bank.db, bank.run)
  expect(replayed.tables[0].columns.map(({ title }) => title)).not.toContain('Cut short')
  expect(replayed).toMatchObject({ warnings: [], tidy: [{ cut_short: null }] })
})

test('a new method is ranked, tested and drawn, but is not taken for a baseline', () => {
  const { db, run, add } = runOf(['id-tap', 'newcomer', 'pohf'])
  add({}, { 'id-tap': [[0.5]], newcomer: [[0.9]], pohf: [[0.4]] })
  const report = duelReport(db, run)
  expect(column(report.tables[0], 'label')).toEqual(['newcomer', 'id-tap', 'pohf'])
  expect(column(tableOf(report, 'comparisons-rougeL'), 'label')).toEqual(['newcomer', 'pohf'])
  expect(report.figures[0].points.map(({ series }) => series)).toContain('newcomer')
  expect(column(tableOf(report, 'exploration-margin'), 'baseline')).toEqual(['pohf'])
})
