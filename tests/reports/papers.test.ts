// Each row of docs/papers.md, from the shipped specs at a small size.
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { metrics } from '../../src-main/experiments/likebench/cohort/types.ts'
import { slug } from '../../src-main/figures/format.ts'
import type { Report } from '../../src-main/figures/types.ts'
import { packageFolder } from '../../src-main/foundation/locations.ts'
import { writeReport } from '../../src-main/reports/formats/index.ts'
import { reportOf } from '../../src-main/runs/report.ts'
import { saveRating } from '../../src-main/store/reviews.ts'
import { nextTask, startReview } from '../../src-main/studies/review/review.ts'
import { dataFixture, runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { latexFaults } from '../support/latex.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

const read = (...parts: string[]) => readFileSync(path.join(packageFolder, ...parts), 'utf8')

const rows = [...read('docs', 'papers.md').matchAll(/^\| (.*?) +\|.*\| `(\S+\.yaml)` +\| (.*)\|$/gm)].map(
  ([, place, spec, files]) => ({ place, spec, files: files.match(/(?<=`)[\w/-]+\.\w+(?=`)/g)! }),
)

/** The methods stay, and the sweep is thinned. Two data sets of two users stand for the downloads. */
function shrunk(name: string) {
  const spec = parse(read('specs', name))
  if (spec.kind === 'likebench')
    return { ...spec, cohort: { profiles: 4, detail: 'brief' }, sessions: 3, turns: 2, judgeCheckPairs: 0 }
  const files = ['lamp-4/dev_questions.json', 'lamp-5/dev_questions.json']
  const { sweep = {} } = spec
  return {
    ...spec,
    data: files.map((file, at) => ({ name: spec.data[at].name, file: dataFixture(file), users: 2, queries: 2 })),
    ...{ seeds: [1], rounds: 2, personas: { count: 4 }, judgeCheckPairs: 0 },
    sweep: {
      ...sweep,
      ...(sweep.personas && { personas: { ...sweep.personas, count: [4] } }),
      ...(sweep.models && { models: { evaluator: sweep.models.evaluator.slice(1) } }),
      ...(sweep.feedback?.flip && { feedback: { ...sweep.feedback, flip: [0] } }),
    },
  }
}

test('every row of the map is produced, and one document of every table and figure compiles with no overfull box', async () => {
  await useFakeServer({ dimensions: 8, slots: 4 })
  const lab = scratchLab()
  const reports = new Map<string, Report>()
  for (const name of new Set(rows.map(({ spec }) => spec))) {
    const run = await runSpec(lab, shrunk(name))
    expect([name, run.status, run.cause]).toEqual([name, 'finished', null])
    if (run.kind === 'likebench') {
      await runSpec(lab, { kind: 'likebench', rescore: run.id, models: { judge: 'smollm3-3b' }, judgeCheckPairs: 0 })
      const key = { run: run.id, reviewer: startReview(lab.db, run.id, 60) }
      for (let { task } = nextTask(lab.db, key); task; { task } = nextTask(lab.db, key))
        saveRating(lab.db, key, task.position, Object.fromEntries(metrics.map((id) => [id, 1 + (task.position % 5)])))
    }
    reports.set(name, reportOf(lab.db, run, { published: true }))
  }

  const filesOf = ({ tables, figures }: Report) => [
    ...tables.filter((table) => table.rows.length > 0).map(({ id }) => `tables/${slug(id)}.tex`),
    ...figures.map(({ id }) => `${slug(id)}.pdf`),
  ]
  expect(rows).toHaveLength(28)
  expect(
    rows.flatMap(({ place, spec, files }) =>
      files.filter((file) => !filesOf(reports.get(spec)!).includes(file)).map((file) => `${place}: ${file}`),
    ),
  ).toEqual([])

  // Every table of each paper once, and every figure but the curves that only repeat one for another scope.
  const mapped = rows.flatMap(({ files }) => files)
  const all = [...reports.values()]
  const once = <Item extends { id: string; title: string }>(items: Item[]) =>
    [...Map.groupBy(items, ({ id, title }) => `${id} ${title}`).values()].map(([first]) => first)
  const figures = once(all.flatMap((report) => report.figures)).filter(
    ({ id }) => mapped.includes(`${slug(id)}.pdf`) || !/by-(round|query)-/.test(id),
  )
  const tables = once(all.flatMap((report) => report.tables))
  const folder = scratchFolder()
  const files = await writeReport({ ...all[0], title: 'Both papers', tables, figures }, 'latex', folder)
  expect(files.map((file) => path.relative(folder, file))).toEqual(expect.arrayContaining(mapped))
  const document = readFileSync(files[0], 'utf8')
  expect(new Set(document.match(/\\label\{.*\}/g)).size).toBe(tables.length + figures.length)
  expect(latexFaults(files[0])).toEqual([])
}, 300_000)

test("ID-TAP's specs train by the paper's recipe, and label what does not", () => {
  const specs = [...new Set(rows.map(({ spec }) => spec))].filter((name) => name.startsWith('paper-'))
  for (const name of specs) {
    const neural = parse(read('specs', name)).methods.filter((method) =>
      /^(id-tap|pohf|pdo)$/.test(method.name ?? method),
    )
    expect(neural.filter(({ label, training }) => training !== (/fast/.test(label) ? 'fast' : 'paper'))).toEqual([])
    expect(neural.map(({ label }) => label)).toEqual(expect.arrayContaining(['id-tap', 'id-tap fast']))
  }
})
