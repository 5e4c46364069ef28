import { cpSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { reportOf } from '../../src-main/runs/report.ts'
import { importRun } from '../../src-main/runs/transfer.ts'
import { within } from '../../src-main/statistics/inference.ts'
import { openLab } from '../../src-main/store/lab.ts'
import { migrations } from '../../src-main/store/migrations/index.ts'
import { listRuns } from '../../src-main/store/runs.ts'
import { cliJson } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'
import { passphrase } from '../support/studies.ts'

// Each fixture is a lab as a release stored it, with that release's headline tables. Its texts are a fake server's.
const fixtures = path.join(import.meta.dirname, 'fixtures')
const formats = readdirSync(fixtures)

/** Those releases let these intervals leave their range, which was a wrong result. */
const uncutRanges = { ir: [-4, 4], similarity: [-1, 1], rougeL: [0, 1], normalisedRougeL: [0, 1] } as const

test('the present format has a fixture', () => {
  expect(formats).toContain(`format-${migrations.length}`)
})

test.each(formats)('a lab of %s opens whole, with its runs, its run file and its study', async (format) => {
  const folder = scratchFolder()
  cpSync(path.join(fixtures, format), folder, { recursive: true })
  const expected = JSON.parse(readFileSync(path.join(folder, 'expected.json'), 'utf8'), (key, value) =>
    key in uncutRanges && value?.low ? within(value, uncutRanges[key]) : value,
  )
  const stored = new Sqlite(path.join(folder, 'lab.db'))
  const tables = stored.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all()
  const rowCounts = (db, renamed = {}) =>
    tables.map((table) =>
      db
        .prepare(`SELECT count(*) FROM ${renamed[table] ?? table}`)
        .pluck()
        .get(),
    )
  const before = rowCounts(stored)
  stored.close()

  const lab = openLab(folder)
  onTestFinished(() => lab.close())
  expect(rowCounts(lab.db, { likebench_reviews: 'review_items' })).toEqual(before)
  const headline = (run) => reportOf(lab.db, run).tables[0].rows
  expect(Object.fromEntries(listRuns(lab.db).map((run) => [run.kind, headline(run)]))).toMatchObject(expected.runs)
  expect(headline(await importRun(lab, path.join(folder, 'duels.plrun')))).toMatchObject(expected.runs.duels)
  const study = await cliJson(['study', 'export', 'Fixture', '--lab', folder], { PERSONA_LAB_PASSPHRASE: passphrase })
  expect(study.tidy).toMatchObject(expected.study)
})
