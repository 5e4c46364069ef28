import path from 'node:path'
import { expect, test } from 'vitest'
import { conditionsOf } from '../../src-main/experiments/duels/conditions.ts'
import { responsePage } from '../../src-main/experiments/duels/inspector/responses.ts'
import { duelReport } from '../../src-main/experiments/duels/report.ts'
import { loadResults } from '../../src-main/experiments/duels/scores/results.ts'
import { duelSummary } from '../../src-main/experiments/duels/scores/summary.ts'
import type { DuelsSpec } from '../../src-main/experiments/duels/spec.ts'
import { conditionTable } from '../../src-main/experiments/duels/tables/conditions.ts'
import { withPathsOf } from '../../src-main/foundation/spec-paths.ts'
import { readPersonas } from '../../src-main/personas/own-pool.ts'
import { specHash } from '../../src-main/runs/identity.ts'
import { runFor } from '../../src-main/runs/registry.ts'
import { parseSpec, withAbsolutePaths } from '../../src-main/runs/spec.ts'
import { pairedTest } from '../../src-main/statistics/inference.ts'
import { saveRunDocument } from '../../src-main/store/runs.ts'
import { dataFixture, duelRows, liveSpec, runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { writeMethod, writeText } from '../support/modules.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'
import { storeRun, storeUser } from '../support/stored-run.ts'

const parse = (changes: object) => parseSpec(liveSpec(changes), 'spec') as DuelsSpec

test('a sweep varies any key, also an option of a method, and its order does not depend on how it was written', () => {
  const sweep = {
    'responses.temperature': [0],
    methods: { 'id-tap': { smoothing: [0.7, 2] } },
    feedback: { flip: [0.1] },
  }
  const conditions = conditionsOf(parse({ sweep }))
  expect(conditions.map(({ name }) => name)).toEqual([
    'feedback.flip = 0.1, methods.id-tap.smoothing = 0.7, responses.temperature = 0',
    'feedback.flip = 0.1, methods.id-tap.smoothing = 2, responses.temperature = 0',
  ])
  expect(conditions[1].spec).toMatchObject({
    responses: { temperature: 0 },
    methods: [{}, {}, { label: 'id-tap', options: { smoothing: 2 } }],
  })
  expect(conditions[0].spec.methods).toEqual(parse({}).methods)
})

test("a sweep's files are relative to the spec like any other, and a module's options are left alone", () => {
  const spec = (at: (file: string) => string) => ({
    kind: 'duels',
    methods: [{ module: at('a.mjs'), file: 'option' }],
    sweep: {
      'personas.file': [null, at('b.txt')],
      feedback: { judge: ['rouge', { module: at('c.mjs') }] },
      methods: { a: { file: ['option'] } },
    },
  })
  expect(withAbsolutePaths(spec(String), '/specs')).toEqual(spec((file) => path.resolve('/specs', file)))
})

test.each([
  [{ roundz: [1] }, /sweep\.roundz.*Did you mean "rounds"/],
  [{ rounds: 3 }, /sweep\.rounds: Give a list/],
  [{ rounds: [3, 3] }, /listed twice/],
  [{ rounds: [3, 'many'] }, /sweep\.rounds\[1\]: expected a number/],
  [{ 'feedback.flip': [0], feedback: { flip: [1] } }, /swept twice/],
  [{ methods: { idtap: { smoothing: [1] } } }, /No method is called "idtap".*id-tap/],
  [{ methods: { 'id-tap': { smothing: [1] } } }, /smothing.*smoothing/],
  [{ methods: [['naive']] }, /same methods/],
  [{ contextTokens: [512, 1024] }, /one window/],
  [{ judging: ['text', 'probabilities'], thinking: { judge: [true] } }, /In one combination.*cannot think/],
])('the sweep %j is refused with its cause', (sweep, message) => {
  expect(() => parse({ sweep })).toThrow(message)
})

test('each condition is what its own spec would give, and meets those one key away in a paired test', async () => {
  await useFakeServer()
  const lab = scratchLab()
  const base = { methods: ['knockout'], data: { file: dataFixture('lamp-4/dev_questions.json'), users: 3, queries: 2 } }
  const run = await runSpec(lab, liveSpec({ ...base, sweep: { rounds: [1, 4], feedback: { flip: [0, 1] } } }))
  const answersOf = (id: string, wanted: string) =>
    duelRows(lab.db, id).answers.flatMap(({ condition, ...row }) => (condition === wanted ? row : []))
  const other = scratchLab()
  const alone = await runSpec(other, liveSpec({ ...base, rounds: 4, feedback: { flip: 1 } }))
  expect(duelRows(other.db, alone.id).answers).toMatchObject(answersOf(run.id, 'feedback.flip = 1, rounds = 4'))

  const name = (flip: number, rounds: number) => `feedback.flip = ${flip}, rounds = ${rounds}`
  const comparisons = duelSummary(lab.db, run).conditionComparisons!
  expect(comparisons.map(({ condition, against }) => [condition, against])).toEqual([
    [name(0, 4), name(0, 1)],
    [name(1, 1), name(0, 1)],
    [name(1, 4), name(0, 4)],
    [name(1, 4), name(1, 1)],
  ])
  const means = (condition: string) =>
    [...Map.groupBy(answersOf(run.id, condition), ({ user }) => user).values()].map(
      ([a, b]) => (Number(a.rouge_l) + Number(b.rouge_l)) / 2,
    )
  const { difference, p } = pairedTest(means(name(1, 4)), means(name(0, 4)))
  expect(difference.mean).toBeLessThan(0)
  expect(comparisons[2]).toMatchObject({
    difference: { mean: expect.closeTo(difference.mean!, 9), n: 3 },
    p: expect.closeTo(p!, 9),
  })
  expect(duelReport(lab.db, run).tables.find(({ id }) => id === 'conditions-rougeL')!.rows).toHaveLength(4)
})

test('a swept option reaches a module, which is named by its file', async () => {
  await useFakeServer()
  const lab = scratchLab()
  const methods = [writeMethod(scratchFolder(), 'fixed', 'best: () => options.arm')]
  const run = await runSpec(lab, liveSpec({ methods, rounds: 1, sweep: { methods: { fixed: { arm: [0, 1] } } } }))
  const { answers, duels } = duelRows(lab.db, run.id)
  expect(answers).toHaveLength(8)
  // Arm 0 is always the champion, and arm 1 the challenger.
  expect(answers.map(({ persona }) => persona)).toEqual(
    duels.map(({ condition, champion, challenger }) => (condition === 'methods.fixed.arm = 0' ? champion : challenger)),
  )
})

test("the spec's prompts and personas are what the model is sent, and an edit of either file makes a new run", async () => {
  const server = await useFakeServer()
  const [lab, folder] = [scratchLab(), scratchFolder()]
  const personas = { file: writeText(folder, 'people.txt', 'A poet.\nA judge.\nA child.\n') }
  const file = writeText(folder, 'be.txt', 'Be {{ persona }}\r\n{{input}}\r\n')
  const sweep = { prompts: { 'responses/persona': [{ file }, 'Act as {{persona}} {{input}}'] } }
  const spec = liveSpec({
    methods: ['naive', 'knockout'],
    personas,
    prompts: { 'responses/naive': 'Plainly: {{input}}' },
    sweep,
  })
  const run = await runSpec(lab, spec)
  const openings = server.requests.flatMap(({ kind, body, text }) =>
    kind === 'generate' && !body.format ? /^[^.:]*/.exec(text)! : [],
  )
  expect(new Set(openings)).toEqual(
    new Set([
      'Plainly',
      ...['Be', 'Act as'].flatMap((verb) => ['poet', 'judge', 'child'].map((who) => `${verb} A ${who}`)),
    ]),
  )
  expect(run.manifest.departures).toContain('The spec replaces these prompts: responses/naive.')
  expect(JSON.stringify(duelReport(lab.db, run))).not.toContain(folder)

  const notice = async () => (await runFor(lab, spec)).manifest.warnings[0]
  writeText(folder, 'be.txt', 'Become {{persona}}')
  expect(await notice()).toContain('its prompt (be.txt) has changed')
  writeText(folder, 'people.txt', 'A poet.\nA cook.')
  expect(await notice()).toContain('its persona pool (people.txt) has changed')
  await expect(runFor(lab, liveSpec({ prompts: { 'responses/naive': '{{persona}}' } }))).rejects.toThrow(
    /Nothing fills {{persona}}/,
  )
  await expect(runFor(lab, liveSpec({ prompts: { 'response/naive': 'Hi' } }))).rejects.toThrow(
    'Did you mean "responses/naive"',
  )
})

test.each([
  ['a.txt', '\ufeffA poet.\r\nA cook.\r\nA poet.\r\n'],
  ['a.md', '\nA poet.\n \n\nA cook.\n'],
  ['a.json', '["A poet.", { "text": " A cook." }]'],
  ['a.JSONL', '{ "persona": "A poet.", "id": 1 }\n\n"A cook."\n'],
])('personas are read from %s', (name, text) => {
  expect(readPersonas(writeText(scratchFolder(), name, text))).toEqual(['A poet.', 'A cook.'])
})

test('only the role that is asked to thinks, with room for it, and a model that cannot is named', async () => {
  const server = await useFakeServer({ capabilities: ['thinking'] })
  const models = { ...fakeModels, evaluator: fakeModels.judge }
  const spec = liveSpec({ methods: ['knockout'], models, feedback: { judge: 'model' }, responses: { tokens: 20 } })
  const lab = scratchLab()
  await runSpec(lab, {
    ...spec,
    thinking: { tokens: 100, evaluator: true },
    sweep: { thinking: { generator: [false, true] } },
  })
  const calls = lab.db.prepare(
    "SELECT DISTINCT purpose, request ->> 'think', request ->> '$.options.num_predict' FROM calls WHERE kind = 'generate' ORDER BY 1, 2",
  )
  expect(calls.raw().all()).toEqual([
    ['evaluation', 1, 124],
    ['judge', 0, 24],
    ['keywords', 0, 400],
    ['persona', 0, 450],
    ['response', 0, 20],
    ['response', 1, 120],
  ])

  server.settings.capabilities = []
  const refused = await runSpec(scratchLab(), { ...spec, thinking: { generator: true } })
  expect(refused.attempt).toMatchObject({
    badInput: true,
    cause: expect.stringContaining('"fake-generator" cannot think'),
  })
})

test("a swept file may move, but its name is a condition's, and a swept option is no path whatever it is called", () => {
  const hashWith = (judge: object) => specHash(liveSpec({ sweep: { feedback: { judge } } }))
  const first = hashWith(['rouge', { module: '/a/short.mjs' }])
  expect(hashWith(['rouge', { module: '/b/short.mjs' }])).toBe(first)
  expect(hashWith(['rouge', { module: '/a/brief.mjs' }])).not.toBe(first)
  const swept = liveSpec({ sweep: { feedback: { judge: { bank: ['x', 'y'] } } } })
  expect(withAbsolutePaths(swept, '/a').sweep).toEqual(swept.sweep)
})

test("spaces around a swept model's name do not make another run", () => {
  const parsedWith = (generator: string[]) => parseSpec(liveSpec({ sweep: { models: { generator } } }), 'The spec')
  expect(specHash(parsedWith([' a ', 'b']))).toBe(specHash(parsedWith(['a', 'b'])))
  expect(() => parsedWith([' a ', 'a'])).toThrow('listed twice')
})

test('a contrast between conditions opens only the users and queries that both completed', () => {
  const lab = scratchLab()
  const run = storeRun(lab.db, ['knockout'])
  const given = {
    quiet: [
      [0.1, 0.2],
      [null, null],
      [0.3, null],
    ],
    noisy: [
      [0.2, 0.4],
      [0.5, 0.6],
      [0.4, 0.9],
    ],
  }
  const conditions = Object.keys(given).map((condition, flip) => ({
    condition,
    values: { 'feedback.flip': flip },
    feedback: { judge: 'rouge', flip },
    tokenizers: [],
  }))
  saveRunDocument(lab.db, run.id, 'conditions', conditions)
  for (const [condition, users] of Object.entries(given))
    users.forEach((scores, at) => storeUser(lab.db, { condition, user: `u${at}` }, { knockout: [scores] }))
  const [{ cells, selection }] = conditionTable(loadResults(lab.db, run), 'rougeL').rows
  expect(cells).toMatchObject({ condition: 'noisy', users: 2 })
  const opened = responsePage(lab.db, run.id, { ...selection, order: 'user', page: 1 })
  expect(opened).toMatchObject({ users: 2, total: 3 })
})

test('a paused run finds its moved files, also when the keys that name them are written in another order', () => {
  const moved = { prompts: { naive: { file: '/new/naive.txt' }, persona: { file: '/new/persona.txt' } } }
  const stored = { prompts: { persona: { file: '/old/persona.txt' }, naive: { file: '/old/naive.txt' } } }
  expect(withPathsOf(stored, moved)).toEqual(moved)
})
