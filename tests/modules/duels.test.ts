import { appendFileSync, copyFileSync, existsSync, readFileSync, rmSync } from 'node:fs'
import path from 'node:path'
import { gunzipSync } from 'node:zlib'
import { beforeEach, expect, test, vi } from 'vitest'
import { outline } from '../../src-main/experiments/duels/dashboards.ts'
import { answersTable } from '../../src-main/experiments/duels/data-tables/answers.ts'
import { queryView } from '../../src-main/experiments/duels/inspector/inspection.ts'
import { replayedStates } from '../../src-main/experiments/duels/inspector/replay.ts'
import { duelReport } from '../../src-main/experiments/duels/report.ts'
import { loadResults } from '../../src-main/experiments/duels/scores/results.ts'
import { duelSummary } from '../../src-main/experiments/duels/scores/summary.ts'
import { packageFolder } from '../../src-main/foundation/locations.ts'
import { expectedDuels } from '../../src-main/methods/method-choice.ts'
import { renderReport } from '../../src-main/reports/formats/index.ts'
import { attemptRun } from '../../src-main/runs/attempt.ts'
import { requestRun, runFor } from '../../src-main/runs/registry.ts'
import { reopenFailed } from '../../src-main/runs/retry.ts'
import { readSpecFile } from '../../src-main/runs/spec.ts'
import { exportRun, importRun } from '../../src-main/runs/transfer.ts'
import { duelRows, generatedBank, liveSpec, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { knockoutModule, writeMethod, writeText } from '../support/modules.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

// Each bank worker takes a second to start.
beforeEach(() => void vi.stubEnv('PERSONA_LAB_THREADS', '1'))

const bank = generatedBank({ users: 2 })
const onBank = (folder: string, rest: object) => ({
  kind: 'duels',
  data: { bank: writeJson(folder, 'bank.json', bank) },
  rounds: 4,
  ...rest,
})
const byLabel = (summary: ReturnType<typeof duelSummary>) =>
  Object.fromEntries(summary.methods.map((each) => [each.label, each]))
const count = (lab, table: string) => lab.db.prepare(`SELECT count(*) FROM ${table}`).pluck().get()

test('knockout as a module gives the same duels as the built-in one, and after an edit only it is played again', async () => {
  const [lab, folder] = [scratchLab(), scratchFolder()]
  const module = path.join(folder, 'mine.mjs')
  copyFileSync(knockoutModule, module)
  const spec = onBank(folder, {
    methods: [{ module, label: 'my_own' }, 'knockout'],
    seeds: [1, 2],
    feedback: { flip: 0.2 },
  })
  const run = await runSpec(lab, spec)
  for (const rows of Object.values(duelRows(lab.db, run.id))) {
    const of = (wanted: string) => rows.flatMap(({ label, ...row }) => (label === wanted ? row : []))
    expect(of('my_own').length).toBeGreaterThanOrEqual(12)
    expect(of('my_own')).toEqual(of('knockout'))
  }
  expect(duelSummary(lab.db, run).methods.map(({ label }) => label)).toEqual(['my_own', 'knockout'])
  expect(renderReport(duelReport(lab.db, run), 'latex')[0].content).toContain('my\\_own')
  expect(queryView(lab.db, run, { label: 'my_own' }).rounds).toHaveLength(4)

  expect((await runSpec(lab, spec)).id).toBe(run.id)
  expect(count(lab, 'trials')).toBe(8)
  appendFileSync(module, '// Edited.\n')
  const edited = await runSpec(lab, spec)
  expect(edited.manifest.warnings[0]).toMatch(/new run, because its method \(mine\.mjs\) has changed/)
  const played = lab.db.prepare('SELECT method, count(*) FROM trials WHERE finished GROUP BY 1').raw().all()
  expect(played).toEqual([
    ['knockout', 4],
    ['module:knockout', 8],
  ])
})

test('a module that would duel for ever is held to its budget for each user, which is what a plan counts', async () => {
  const [lab, folder] = [scratchLab(), scratchFolder()]
  const withBudget = (budget: unknown) => onBank(folder, { methods: [{ ...writeMethod(folder, 'keen'), budget }] })
  const run = await runSpec(lab, withBudget(6))
  const { duels } = duelRows(lab.db, run.id)
  // Two users, whose three queries may each have four rounds.
  expect([0, 1, 2].map((at) => duels.filter(({ query }) => query === at).length)).toEqual([8, 4, 0])
  expect(duelSummary(lab.db, run).methods[0].failures).toBe(0)
  expect(expectedDuels({ name: 'module:keen', options: { budget: 6 } }, [4, 4, 4])).toEqual([4, 2, 0])
  await expect(runFor(lab, withBudget('few'))).rejects.toThrow('Give a whole number')
})

test('a throw, a hang and a wrong value are counted failures that name the file, and the other methods finish', async () => {
  const [lab, folder] = [scratchLab(), scratchFolder()]
  const methods = [
    'knockout',
    writeMethod(folder, 'throws', "observe() { if (query.index === 1) throw new RangeError('no') }"),
    { ...writeMethod(folder, 'loops', 'observe() { while (query.index === 1); }'), timeoutSeconds: 1 },
    writeMethod(folder, 'pair', 'propose: () => ({ champion: 0, challenger: 12 })'),
    writeMethod(folder, 'best', 'best: () => 0.5'),
    writeMethod(folder, 'exits', 'begin: () => process.exit(3)'),
    writeMethod(folder, 'lacks', 'observe: undefined'),
    writeMethod(folder, 'asks', "begin: () => context.generate('Hello')"),
  ]
  const run = await runSpec(lab, onBank(folder, { methods }))
  expect(run.status).toBe('finished')
  const summary = duelSummary(lab.db, run)
  // Two users with three queries. A throw costs one query, and a hang the rest of its trial.
  expect(summary.methods.map(({ failures }) => failures)).toEqual([0, 2, 4, 6, 6, 6, 6, 6])
  expect(byLabel(summary).pair.rougeL.mean).toBeNull()
  const { rows } = duelReport(lab.db, run).tables.find(({ id }) => id === 'failures')!
  expect(rows.map(({ cells }) => cells.cause)).toEqual([
    'throws.mjs: observe threw RangeError: no (throws.mjs, line 3)',
    'loops.mjs: observe did not finish in 1 s',
    'pair.mjs: propose gave { champion: 0, challenger: 12 }, not null or { champion, challenger } with two different numbers from 0 to 11',
    "best.mjs: best gave 0.5, not a persona's number from 0 to 11",
    'exits.mjs: begin exited with status 3',
    'lacks.mjs: create gave no object with observe',
    'asks.mjs: it called generate, but the spec names no models.generator',
  ])
  expect(summary.warnings[0]).toMatch(/^36 of 48 answers failed \(asks\.mjs: .* and 1 more\)/)
})

test('a method reads persona texts and asks the models, also from a bank worker, and is charged for it', async () => {
  const server = await useFakeServer({ reply: ({ text }) => (text.startsWith('Pick') ? '5' : undefined) })
  const [lab, folder] = [scratchLab(), scratchFolder()]
  const asking = `async begin({ index, read }) {
    const [vector] = await context.embed(['Some words'])
    const picked = await context.generate(\`Pick for \${index}, in \${vector.length} dimensions\`)
    this.arm = context.personaTexts.indexOf(options.texts[picked])
    await read(this.arm)
  }, propose: () => null, best() { return this.arm }`
  const methods = [{ ...writeMethod(folder, 'asks', asking), texts: bank.pools[0].personas.map(({ text }) => text) }]
  const models = { generator: fakeModels.generator, embedder: fakeModels.embedder }
  const run = await runSpec(lab, onBank(folder, { methods, models }))
  expect(duelRows(lab.db, run.id).answers).toEqual(
    Array(6).fill(expect.objectContaining({ persona: 5, generations: 2 })),
  )
  expect(server.requests.filter(({ text }) => /^Pick for \d, in 64/.test(text))).toHaveLength(6)
  expect(lab.db.prepare("SELECT count(*) FROM calls WHERE purpose = 'method'").pluck().get()).toBe(6)
  expect(lab.db.prepare('SELECT min(model_ms) FROM answers').pluck().get()).toBeGreaterThan(0)
})

test('a live run with a module resumes to the same duels, and moving or reading it never loads the module', async () => {
  const stop = new AbortController()
  let responses = 0
  await useFakeServer({
    reply: ({ text }) => void (text.includes('profile:') && ++responses === 8 && stop.abort('pause')),
  })
  const [lab, folder] = [scratchLab(), scratchFolder()]
  const mark = path.join(folder, 'loaded')
  const marking = `import { writeFileSync } from 'node:fs'\nwriteFileSync(${JSON.stringify(mark)}, '')\n`
  const module = writeText(folder, 'mine.mjs', marking + readFileSync(knockoutModule, 'utf8'))
  const spec = liveSpec({ methods: [{ module, label: 'mine' }] })
  const paused = await runSpec(lab, spec, stop.signal)
  expect(paused.status).toBe('paused')
  expect(count(lab, 'duels')).toBeGreaterThan(0)
  const unfinished = path.join(folder, 'paused.plrun')
  await exportRun(lab, paused.id, unfinished, { withCalls: true })

  const run = await runSpec(lab, spec)
  const builtIn = await runSpec(lab, liveSpec({ methods: [{ name: 'knockout', label: 'mine' }] }))
  expect(run.id).toBe(paused.id)
  expect(duelRows(lab.db, run.id)).toEqual(duelRows(lab.db, builtIn.id))

  rmSync(mark)
  const [file, other] = [path.join(folder, 'a.plrun'), scratchLab()]
  await exportRun(lab, run.id, file)
  expect(gunzipSync(readFileSync(file)).toString()).not.toContain(folder)
  for (const [{ db }, each] of [
    [lab, run],
    [other, await importRun(other, file)],
  ] as const) {
    expect(duelReport(db, each).provenance).toContain('mine.mjs')
    expect(answersTable.read(db, each).parts.flatMap((part) => [...part()])).toHaveLength(4)
    await replayedStates(db, queryView(db, each, {}).trialId, 1)
  }
  const moved = await importRun(other, unfinished)
  requestRun(other, moved.id)
  expect((await attemptRun(other, moved.id, new AbortController().signal)).cause).toMatch(
    /does not say where mine\.mjs/,
  )
  expect(existsSync(mark)).toBe(false)
})

test("a metric's and a judge's failures are counted, a retry asks again, and a metric's edit plays no duel", async () => {
  await useFakeServer()
  const [lab, folder] = [scratchLab(), scratchFolder()]
  const mended = path.join(folder, 'mended')
  const metric = (factor: number) => ({
    module: writeText(
      folder,
      'size.mjs',
      `import { existsSync } from 'node:fs'
      export default { name: 'size', score: ({ reference }, { file }) => existsSync(file) ? ${factor} * reference.length : NaN }`,
    ),
    file: mended,
  })
  const never = { module: writeText(folder, 'never.mjs', "export default { name: 'never', score: () => null }") }
  const spec = liveSpec({ methods: ['knockout'], metrics: [metric(1), never] })
  const failed = await runSpec(lab, spec)
  const summaryOf = (run) => duelSummary(lab.db, run)
  expect(summaryOf(failed).methods[0]).toMatchObject({
    failures: 0,
    metricFailures: 4,
    metrics: { size: { mean: null }, never: { n: 0 } },
  })
  expect(summaryOf(failed).warnings).toContainEqual(
    expect.stringContaining('size.mjs: score gave NaN, not a finite number or null: 4'),
  )

  expect(summaryOf(failed).warnings).toContain('The metric "never" gave no answer a score, so the tables leave it out.')

  writeText(folder, 'mended', '')
  expect(await reopenFailed(lab, failed.id, new Date())).toBe(true)
  const mean = lab.db.prepare('SELECT avg(length(reference)) FROM queries').pluck().get() as number
  expect(summaryOf(await runSpec(lab, spec)).methods[0]).toMatchObject({
    metricFailures: 0,
    metrics: { size: { mean } },
  })
  const doubled = await runSpec(lab, { ...spec, metrics: [metric(2), never] })
  expect([doubled, failed].map((run) => summaryOf(run).methods[0].metrics.size.mean)).toEqual([2 * mean, mean])
  expect(count(lab, 'trials')).toBe(2)

  const judge = { module: writeText(folder, 'judge.mjs', "export default { name: 'wrong', compare: () => 2 }") }
  const judged = summaryOf(await runSpec(lab, liveSpec({ methods: ['knockout'], feedback: { judge } })))
  expect(judged.methods[0]).toMatchObject({ undecidedDuels: 12, rankable: false })
  expect(judged.warnings.join()).toContain('judge.mjs: compare gave 2, not a chance from 0 to 1')
})

test('a name that is taken is refused, and one module that is listed twice is told apart by its options', async () => {
  const [lab, folder] = [scratchLab(), scratchFolder()]
  const start = (rest: object) => runFor(lab, onBank(folder, rest))
  const module = knockoutModule
  await expect(start({ methods: ['knockout', { module }] })).rejects.toThrow('Two methods are called "knockout"')
  await expect(start({ methods: ['./mine.ts'] })).rejects.toThrow('methods[0]: Name a module as { module: ./mine.ts }.')
  const metrics = [{ module: writeText(folder, 'a.mjs', "export default { name: 'rougeL', score: () => 1 }") }]
  await expect(start({ metrics })).rejects.toThrow('already called "rougeL"')
  const { manifest } = await start({ methods: [{ module }, { module, patience: 3 }] })
  expect(manifest.files!.map(({ label }) => label)).toEqual(['knockout', 'knockout (patience: 3)'])
})

test('the example method, metric and judge run from their specs', async () => {
  const lab = scratchLab()
  const example = (name: string) => path.join(packageFolder, 'examples', name)
  expect(readFileSync(example('patient.mjs'), 'utf8').split('\n').length).toBeLessThan(40)
  const shortened = async (name: string) => {
    const spec = await readSpecFile(example(name))
    return runSpec(lab, { ...spec, data: { ...spec.data, users: 2, queries: 2 }, rounds: 4 })
  }

  const run = await shortened('method.yaml')
  const { patient } = byLabel(duelSummary(lab.db, run))
  expect(patient).toMatchObject({
    method: 'patient',
    failures: 0,
    duelsPerQuery: 4,
    metrics: { novelty: { n: 2 }, chrF: { n: 2 } },
  })
  expect(outline(loadResults(lab.db, run)).metrics.map(({ value }) => value)).toEqual(
    expect.arrayContaining(['chrF', 'novelty']),
  )
  expect(duelReport(lab.db, run).tables.map(({ id }) => id)).toContain('comparisons-novelty')
  const bold = duelReport(lab.db, run).tables[0].rows.flatMap(({ best = [] }) => best)
  expect([bold.includes('chrF'), bold.includes('novelty')]).toEqual([true, false])

  const judged = await shortened('judge.yaml')
  const { rounds, reference } = queryView(lab.db, judged, {
    condition: 'feedback.judge = same-length.js',
    label: 'patient',
  })
  const miss = ({ text }) => Math.abs(Math.log((text.length + 1) / (reference!.length + 1)))
  expect(rounds.map(({ verdict }) => verdict)).toEqual(
    rounds.map(
      ({ champion, challenger }) => ['champion', 'tie', 'challenger'][Math.sign(miss(champion) - miss(challenger)) + 1],
    ),
  )
  expect(duelReport(lab.db, judged).provenance).toContain('own judge "same length"')
})
