import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { range } from 'd3'
import { beforeEach, expect, test, vi } from 'vitest'
import { planSpec } from '../../src-main/runs/plan.ts'
import { deleteRun, requestRun } from '../../src-main/runs/registry.ts'
import { reportOf, runDocument } from '../../src-main/runs/report.ts'
import { canRetry, reopenFailed } from '../../src-main/runs/retry.ts'
import { attemptRun } from '../../src-main/runs/attempt.ts'
import { exportRun, importRun } from '../../src-main/runs/transfer.ts'
import { saveReview } from '../../src-main/store/reviews.ts'
import { getRun } from '../../src-main/store/runs.ts'
import { cliJson } from '../support/cli.ts'
import { duelRows, generatedBank, liveSpec, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels, refusing } from '../support/fake-server.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

beforeEach(() => void vi.stubEnv('PERSONA_LAB_BACKEND', 'wasm'))

/** Each user's last two rows are the queries, and only Ben's last is about lighthouses. */
function duels(changes = {}) {
  const rows = ['ada', 'ben'].flatMap((user) =>
    range(5).map((n) => ({
      user,
      input: user === 'ben' && n === 4 ? 'Write about lighthouses.' : `Write note ${n}.`,
      output: `A note by ${user}, number ${n}`,
      split: n < 3 ? 'history' : 'query',
    })),
  )
  const file = path.join(scratchFolder(), 'notes.jsonl')
  writeFileSync(file, rows.map((row) => JSON.stringify(row)).join('\n'))
  return liveSpec({ data: { file }, methods: ['naive', 'knockout'], rounds: 2, personas: { count: 3 }, ...changes })
}

const likebench = {
  kind: 'likebench',
  cohort: { profiles: 2 },
  sessions: 2,
  turns: 2,
  assistants: [fakeModels.generator],
  models: { user: fakeModels.judge },
  judgeCheckPairs: 1,
}
const judges = { kind: 'judges', judges: [fakeModels.judge], judging: 'text', items: 3 }

function figuresOf(lab, { id }) {
  const incidental = /^(run|name|modelCalls|algorithmShare)$|seconds|MsPerRound/i
  const document = runDocument(lab.db, getRun(lab.db, id))
  return JSON.parse(JSON.stringify(document, (key, value) => (incidental.test(key) ? undefined : value)))
}

async function undisturbed(spec) {
  const lab = scratchLab()
  return figuresOf(lab, await runSpec(lab, spec))
}

async function retry(lab, { id }) {
  expect(await reopenFailed(lab, id, new Date())).toBe(true)
  requestRun(lab, id)
  expect(await attemptRun(lab, id, new AbortController().signal)).toMatchObject({ status: 'finished', cause: null })
}

test('a run finishes around a refused prompt and names it, and --retry-failed asks for that alone', async () => {
  const server = await useFakeServer()
  const spec = duels()
  const expected = await undisturbed(spec)
  const lab = scratchLab()
  server.settings.intercept = refusing(/lighthouses/, 400, /chat/)
  const run = await runSpec(lab, spec)
  expect(run.status).toBe('finished')
  expect(figuresOf(lab, run).warnings).toEqual(
    expect.arrayContaining([
      '2 of 8 answers failed (refused: 2), and the means leave them out. See user "ben", query 2.',
      expect.stringMatching(/refused 4 "response" calls to fake-generator: status 400, .*cannot read that/),
    ]),
  )

  server.settings.intercept = () => undefined
  server.requests.length = 0
  const file = writeJson(scratchFolder(), 'spec.json', spec)
  expect(await cliJson(['run', file, '--retry-failed', '--lab', lab.folder])).toMatchObject({
    run: run.id,
    warnings: [],
  })
  const asked = server.requests.filter(({ kind }) => kind === 'generate')
  expect(asked.map(({ text }) => text.includes('lighthouses'))).toEqual([true, true, true, true])
  expect(figuresOf(lab, run)).toEqual(expected)
  expect(await reopenFailed(lab, run.id, new Date())).toBe(false)
})

test.each([
  ['refused', (pattern) => ({ intercept: refusing(pattern, 400, /chat/) }), /refused 1 "response" call/],
  [
    'blank',
    (pattern) => ({ reply: ({ text }) => (pattern.test(text) ? '' : undefined) }),
    /1 "response" call .* no text/,
  ],
])("one of scout's candidates that was %s is warned of, and asked for again", async (_, fault, warning) => {
  const server = await useFakeServer()
  const spec = duels({ methods: ['scout'], rounds: 3, personas: { count: 8 } })
  const expected = await undisturbed(spec)
  const hit = server.requests.findLast(({ kind, text }) => kind === 'generate' && text.includes('lighthouses')).text
  Object.assign(server.settings, fault({ test: (text) => text === hit || text.includes(JSON.stringify(hit)) }))
  const lab = scratchLab()
  const run = await runSpec(lab, spec)
  expect(figuresOf(lab, run).warnings).toContainEqual(expect.stringMatching(warning))
  Object.assign(server.settings, { intercept: () => undefined, reply: () => undefined })
  await retry(lab, run)
  expect(figuresOf(lab, run)).toEqual(expected)
})

test("a bank's persona that the embedder refuses fails its pool and not the run, and is asked for again", async () => {
  const bank = generatedBank({ users: 1, personas: 3, queries: 1 })
  bank.pools[0].personas = bank.pools[0].personas.map(({ id }) => ({ id, text: `Persona ${id}` }))
  delete bank.pools[0].queries[0].embedding
  const data = { bank: writeJson(scratchFolder(), 'bank.json', bank) }
  const spec = { kind: 'duels', data, methods: ['knockout'], rounds: 1, models: { embedder: fakeModels.embedder } }
  const server = await useFakeServer()
  const expected = await undisturbed(spec)
  server.settings.intercept = refusing(/Persona p1/, 400)
  const lab = scratchLab()
  const run = await runSpec(lab, spec)
  expect(figuresOf(lab, run).warnings).toContainEqual(expect.stringContaining('1 of 1 answer'))
  server.settings.intercept = () => undefined
  await retry(lab, run)
  expect(figuresOf(lab, run)).toEqual(expected)
})

const judged = () => duels({ models: fakeModels, feedback: { judge: 'model' }, judgeCheckPairs: 2 })
const from = (model, reply) => ({ reply: (chat) => (chat.model === model ? reply : undefined) })

test.each([
  ['duels whose pools were blank', duels, from(fakeModels.generator, '')],
  ['duels whose query could not be embedded', duels, { intercept: refusing(/lighthouses/, 400) }],
  ['duels whose verdicts were invalid', judged, from(fakeModels.judge, 'No idea.')],
  ['LikeBench whose replies were only reasoning', () => likebench, from(fakeModels.generator, '<think>Hm.</think>')],
  ['judges whose verdicts were invalid', () => judges, from(fakeModels.judge, 'No idea.')],
])('a run of %s is, once retried, the run that never failed', async (_, specOf, trouble) => {
  const server = await useFakeServer()
  const [spec, well] = [specOf(), { ...server.settings }]
  const expected = await undisturbed(spec)
  const lab = scratchLab()
  Object.assign(server.settings, trouble)
  const run = await runSpec(lab, spec)
  expect(run.status).toBe('finished')
  expect(figuresOf(lab, run).warnings.join()).toMatch(/failed|no verdict/)

  Object.assign(server.settings, well)
  await retry(lab, run)
  expect(figuresOf(lab, run)).toEqual(expected)
  expect(canRetry(lab.db, getRun(lab.db, run.id))).toBe(false)
})

test('a retry leaves another run that shares the failures as it was, and that one can be retried in turn', async () => {
  const server = await useFakeServer()
  const spec = duels()
  const expected = await undisturbed(spec)
  const lab = scratchLab()
  server.settings.reply = ({ text }) => (text.includes('by ben') ? '' : undefined)
  const [first, second] = [await runSpec(lab, spec), await runSpec(lab, { ...spec, name: 'Second' })]
  const before = [figuresOf(lab, second), duelRows(lab.db, second.id)]

  server.settings.reply = () => undefined
  await retry(lab, first)
  expect(figuresOf(lab, first)).toEqual(expected)
  expect([figuresOf(lab, second), duelRows(lab.db, second.id)]).toEqual(before)
  const file = path.join(scratchFolder(), 'run.plrun')
  await exportRun(lab, second.id, file)
  expect(figuresOf(lab, await importRun(lab, file))).toEqual(before[0])
  await retry(lab, second)
  expect(figuresOf(lab, second)).toEqual(expected)
})

test('a retry drops nothing while the model is another, or while a review holds the turns', async () => {
  const server = await useFakeServer(from(fakeModels.generator, ''))
  const lab = scratchLab()
  const run = await runSpec(lab, likebench)
  const before = figuresOf(lab, run)
  expect(before.warnings[0]).toContain('The assistants are not ranked')
  server.settings.digest = 'second'
  await expect(reopenFailed(lab, run.id, new Date())).rejects.toThrow(/has changed/)
  server.settings.digest = 'first'
  const { assistant, profile } = reportOf(lab.db, run).tidy.at(-1)!
  saveReview(lab.db, { run: run.id, reviewer: 'Cy' }, 0, [{ assistant, profile, session: 1, turn: 1 }])
  await expect(reopenFailed(lab, run.id, new Date())).rejects.toThrow(/review by "Cy"/)
  expect(figuresOf(lab, run)).toEqual(before)
})

test('after a model is updated, the plan and the new run both say why', async () => {
  const server = await useFakeServer()
  const [lab, spec] = [scratchLab(), duels()]
  const old = await runSpec(lab, spec)
  server.settings.digest = 'second'
  const warnings = [
    expect.stringMatching(new RegExp(`new run, because the model "fake-\\w+" has changed .* since run ${old.id}`)),
  ]
  expect(await planSpec(lab, spec as never, { pilot: false })).toMatchObject({ storedCalls: 0, warnings })
  const run = await runSpec(lab, spec)
  expect(run.id).not.toBe(old.id)
  expect(figuresOf(lab, run)).toMatchObject({ status: 'finished', warnings })
})

test('plan and run name a listed server that never answers, and a run file does not', async () => {
  const [silent, well] = [await useFakeServer({ silent: true }), await useFakeServer()]
  const [lab, spec] = [scratchLab(), duels()]
  writeJson(lab.folder, 'servers.yaml', { localOllama: false, servers: [{ url: silent.url }, { url: well.url }] })
  const warnings = [expect.stringContaining(silent.url)]
  expect(await planSpec(lab, spec as never, { pilot: false })).toMatchObject({ warnings })
  const run = await runSpec(lab, spec)
  expect(figuresOf(lab, run)).toMatchObject({ status: 'finished', warnings })
  const file = path.join(scratchFolder(), 'run.plrun')
  await exportRun(lab, run.id, file)
  expect(figuresOf(lab, await importRun(lab, file)).warnings).toEqual([])
})

test('deleting a run with its calls keeps those that another run uses', async () => {
  const server = await useFakeServer()
  const [lab, spec] = [scratchLab(), duels()]
  const both = await runSpec(lab, spec)
  const onlyAda = { ...spec, data: { ...spec.data, users: 1 } }
  const kept = await runSpec(lab, onlyAda)
  const owners = () => lab.db.prepare('SELECT owner FROM calls UNION SELECT owner FROM embeddings').all()
  expect(owners()).toHaveLength(2)
  deleteRun(lab, both.id, { withCalls: true })
  expect(owners()).toHaveLength(1)

  deleteRun(lab, kept.id)
  server.requests.length = 0
  await runSpec(lab, onlyAda)
  expect(server.requests).toEqual([])
})
