import { range } from 'd3'
import { expect, test } from 'vitest'
import { outline, trajectories } from '../../src-main/experiments/duels/dashboards.ts'
import { loadResults } from '../../src-main/experiments/duels/scores/results.ts'
import { renderReport, reportFormats } from '../../src-main/reports/formats/index.ts'
import { reportOf, runDocument } from '../../src-main/runs/report.ts'
import { scratchLab } from '../support/scratch.ts'
import { storeRun, storeUser } from '../support/stored-run.ts'

const labelsOf = (report) => report.tables[0].rows.map(({ cells }) => cells.label)

/** Six users with four queries each. `given` has a user's answers by method. */
function runWith(given, changes = {}) {
  const { db } = scratchLab()
  const run = storeRun(db, ['naive', 'id-tap'], changes)
  for (const user of range(6)) {
    const [naive, idTap] = given(user).map((answer) => [Array.isArray(answer) ? answer : Array(4).fill(answer)])
    storeUser(db, { user: `u${user}` }, { naive, 'id-tap': idTap })
  }
  return { db, run, report: reportOf(db, run) }
}

test('with 34 of 48 answers failed, every format and screen warns, and a method with one user is not first', () => {
  const { db, run, report } = runWith((user) => [user < 3 ? 0.2 : null, user === 0 ? [0.9, 0.9, null, null] : null])
  expect(report.warnings).toEqual([
    '34 of 48 answers failed (The reply was cut off.: 34), and the means leave them out. See user "u0", query 3; user "u0", query 4; user "u1", query 1; and 19 more.',
    'The methods are not ranked, because over a fifth of the answers or verdicts of naive, id-tap are missing.',
  ])
  expect(labelsOf(report)).toEqual(['naive', 'id-tap'])
  expect(report.tables.map(({ id }) => id)).not.toContain('exploration-margin')
  expect(runDocument(db, run)).toMatchObject({
    warnings: report.warnings,
    methods: [{ rankable: false }, { rankable: false }],
  })
  expect(outline(loadResults(db, run)).warnings).toEqual(report.warnings)
  // A PDF's text is compressed, and has a test of its own.
  const files = reportFormats.filter((format) => format !== 'pdf').flatMap((format) => renderReport(report, format))
  for (const { content } of files) {
    // A figure's caption is broken into lines.
    const text = content.replaceAll(/<\/text><text[^>]*>/g, ' ')
    expect(text).toContain('34 of 48 answers failed')
    expect(text).toContain('The methods are not ranked')
  }
})

test('where no duel had a verdict there is a warning and no rank', () => {
  const { report } = runWith(() => [0.2, { rougeL: 0.9, undecided: 2 }])
  expect(report.warnings).toEqual([
    expect.stringContaining('48 of 48 duels had no verdict'),
    expect.stringContaining('not ranked'),
  ])
  expect(labelsOf(report)).toEqual(['naive', 'id-tap'])
})

test('a few failures are warned of, also beside another run, and leave the ranking', () => {
  const { db, run, report } = runWith((user) => [
    0.2,
    [0.9, 0.9, { rougeL: 0.9, winCause: 'refused' }, user === 2 ? null : 0.9],
  ])
  expect(report.warnings).toEqual([
    expect.stringMatching(/^1 of 48 answers failed .* See user "u2", query 4\.$/),
    '6 evaluations failed, and the win rates leave them out.',
  ])
  expect(labelsOf(report)).toEqual(['id-tap', 'naive'])
  const other = storeRun(db, ['naive'], { id: 'other', name: 'Other' })
  const { warnings } = trajectories([loadResults(db, other), loadResults(db, run)], {}, 'rougeL')
  expect(warnings).toEqual(report.warnings.map((warning) => `Given scores: ${warning}`))
})

test('a released run that only counted its skipped rows warns of them', () => {
  const data = [{ name: 'news', format: 'table', hash: '', users: 6, skipped: [{ reason: 'no user', count: 8 }] }]
  const manifest = { data, models: {}, prompts: {}, versions: {}, departures: [], warnings: [] }
  expect(runWith(() => [0.2, 0.9], { manifest }).report.warnings).toEqual(['news: 8 rows skipped: no user.'])
})
