import { expect, test } from 'vitest'
import { rouge } from '../../src-main/metrics/rouge/rouge.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { recordBank } from '../../src-main/experiments/duels/record-bank.ts'
import { duelsSpec } from '../../src-main/experiments/duels/spec.ts'
import { explainer } from '../../src-main/experiments/duels/inspector/explain.ts'
import { requestRun, runFor, stopRun } from '../../src-main/runs/registry.ts'
import { attemptRun } from '../../src-main/runs/attempt.ts'
import { reportOf } from '../../src-main/runs/report.ts'
import { dataFixture, duelRows, generatedBank, liveSpec, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

const liveMethods = ['naive', 'random', 'knockout', 'persona-agent', 'double-ts', 'pohf', 'id-tap', 'scout']
const isJudging = ({ text }) => text.includes('Response A:')

test('each of the seven tasks runs end to end with every live method', async () => {
  await useFakeServer()
  const lab = scratchLab()
  const files = [
    'lamp-4/dev_questions.json',
    'lamp-5/dev_questions.json',
    'longlamp-2',
    'longlamp-3',
    'longlamp-4',
    'prefeval/persona-driven.json',
    'ultrachat/train.jsonl',
  ]
  const data = files.map((file) => ({ file: dataFixture(file), users: 2, queries: 1 }))
  const run = await runSpec(
    lab,
    liveSpec({ data, methods: liveMethods, models: { ...fakeModels, evaluator: fakeModels.judge } }),
  )

  expect(run).toMatchObject({ status: 'finished', cause: null, source: 'live' })
  const { answers } = duelRows(lab.db, run.id)
  expect(new Set(answers.map(({ dataset }) => dataset)).size).toBe(7)
  expect(answers).toHaveLength(7 * 2 * liveMethods.length)
  expect(answers.filter(({ rouge_l, similarity }) => rouge_l === null || similarity === null)).toEqual([])
  expect(answers.filter(({ win }) => win === null).map(({ label }) => label)).toEqual(Array(14).fill('naive'))
  expect(reportOf(lab.db, run).tidy.length).toBeGreaterThan(0)
})

test('no reference or hidden preference reaches the prompts of any method', async () => {
  const server = await useFakeServer({
    reply: ({ text }) => (text.includes('HIDDENPREFERENCE') ? 'HIDDENWRITTEN reference' : undefined),
  })
  const folder = scratchFolder()
  const prefeval = [1, 2].map((index) => ({
    preference: 'HIDDENPREFERENCE quiet rooms',
    explanation: 'HIDDENEXPLANATION',
    persona: 'HIDDENPERSONA',
    question: `Where should I stay on trip ${index}?`,
    conversation: { 0: { user: `I am planning trip ${index}.`, assistant: 'Tell me more.' } },
  }))
  const table = [0, 1, 2, 3].map((row) => ({
    user: 'a',
    input: `Request ${row}`,
    output: `${row < 2 ? 'Seen' : 'HIDDENREFERENCE'} text ${row}`,
  }))
  const data = [
    { file: writeJson(folder, 'prefeval.json', prefeval) },
    { file: writeJson(folder, 'table.json', table) },
  ]
  const lab = scratchLab()
  await runSpec(
    lab,
    liveSpec({ data, methods: liveMethods, models: fakeModels, feedback: { judge: 'model' }, judgeCheckPairs: 3 }),
  )

  const purposes = lab.db
    .prepare("SELECT DISTINCT purpose FROM calls WHERE kind = 'generate' AND request LIKE ? ORDER BY 1")
    .pluck()
  expect(purposes.all('%HIDDEN%')).toEqual(['judge', 'judge check', 'reference'])
  expect(purposes.all('%HIDDENPREFERENCE%')).toEqual(['reference'])
  expect(purposes.all('%')).toEqual(
    expect.arrayContaining(['keywords', 'persona', 'response', 'rehearsal', 'critique', 'revision']),
  )
  const leaks = server.requests.filter(
    (request) => request.kind === 'generate' && !isJudging(request) && request.text.includes('HIDDEN'),
  )
  expect(leaks.map(({ text }) => text.includes('The user holds this preference'))).toEqual([true, true])
})

test('a method is scored on the response that it returns, and the exact judge prefers the higher score', async () => {
  const bank = generatedBank()
  const lab = scratchLab()
  const run = await runSpec(lab, {
    kind: 'duels',
    data: { bank: writeJson(scratchFolder(), 'bank.json', bank) },
    methods: ['knockout', 'oracle'],
    rounds: 4,
  })
  const score = ({ user, query }, persona) =>
    rouge(
      bank.users.find(({ id }) => id === user)!.queries[query].reference,
      bank.pools[0].queries[query].responses[persona],
      { stem: true, tokenizer: 'compatible' },
    ).rougeL.f

  const { answers, duels } = duelRows(lab.db, run.id)
  expect(duels).toHaveLength(4 * 3 * 4)
  for (const duel of duels) {
    const [winner, loser] =
      duel.verdict === 'champion' ? [duel.champion, duel.challenger] : [duel.challenger, duel.champion]
    expect(score(duel, winner)).toBeGreaterThanOrEqual(score(duel, loser))
  }
  for (const answer of answers) expect(answer.rouge_l).toBe(score(answer, answer.persona))
  for (const answer of answers.filter(({ label }) => label === 'oracle')) {
    expect(answer.rouge_l).toBe(Math.max(...bank.pools[0].personas.map((_, persona) => score(answer, persona))))
  }
  expect(answers.filter(({ label }) => label === 'knockout').map(({ generations }) => generations)).toEqual(
    Array(12).fill(5),
  )
})

test('adding a seed and a method computes only what is new', async () => {
  const server = await useFakeServer()
  const lab = scratchLab()
  const first = await runSpec(lab, liveSpec())
  const timings = lab.db.prepare('SELECT trial_id, query, round, algorithm_ms FROM duels').all()
  const second = await runSpec(lab, liveSpec({ seeds: [1, 2], methods: ['naive', 'knockout', 'id-tap', 'pohf'] }))

  expect(second.id).not.toBe(first.id)
  expect(lab.db.prepare('SELECT trial_id, query, round, algorithm_ms FROM duels').all()).toEqual(
    expect.arrayContaining(timings),
  )
  expect(lab.db.prepare('SELECT count(*) FROM trials').pluck().get()).toBe(2 * 4 * 2)
  const asked = server.requests.filter(({ kind }) => kind === 'generate').map(({ text, seed }) => `${seed} ${text}`)
  expect(new Set(asked).size).toBe(asked.length)
})

test('a sweep runs each distinct combination, and a larger pool starts with the smaller one', async () => {
  await useFakeServer()
  const lab = scratchLab()
  const sweep = {
    personas: { count: [4, 17] },
    feedback: { judge: ['rouge', 'model'] },
    models: { judge: [fakeModels.judge, fakeModels.generator] },
  }
  const run = await runSpec(lab, liveSpec({ methods: ['knockout'], sweep }))

  expect(new Set(duelRows(lab.db, run.id).answers.map(({ condition }) => condition)).size).toBe(2 * 3)
  expect(lab.db.prepare("SELECT count(*) FROM calls WHERE purpose = 'persona'").pluck().get()).toBe(2 * 17)
})

test('a stopped run holds whole users only', async () => {
  const stop = new AbortController()
  const lab = scratchLab()
  const joined = () => lab.db.prepare('SELECT count(*) FROM run_trials').pluck().get()
  await useFakeServer({ reply: ({ text }) => void (joined() && text.includes('New request:') && stop.abort('pause')) })
  const run = await runSpec(lab, liveSpec(), stop.signal)

  expect(run.status).toBe('paused')
  const { answers } = duelRows(lab.db, run.id)
  expect(new Set(answers.map(({ user }) => user)).size).toBe(1)
  expect(new Set(answers.map(({ label }) => label)).size).toBe(3)
})

test('a failed response, verdict or pool is a cause and never a score', async () => {
  const server = await useFakeServer({
    reply: (chat) =>
      isJudging(chat)
        ? 'not JSON'
        : chat.text.includes("user's profile") || !chat.text.includes('New request:')
          ? undefined
          : '',
  })
  const lab = scratchLab()
  const run = await runSpec(lab, liveSpec({ models: fakeModels, feedback: { judge: 'model' } }))
  const { answers, duels } = duelRows(lab.db, run.id)
  expect(answers.filter(({ label }) => label === 'naive')).toEqual(
    Array(4).fill(expect.objectContaining({ cause: 'empty-reply', rouge_l: null })),
  )
  expect(new Set(duels.map(({ verdict, cause }) => `${verdict}: ${cause}`))).toEqual(new Set(['none: invalid-output']))
  expect(answers.filter(({ label }) => label === 'id-tap').map(({ undecided }) => undecided)).toEqual([3, 3, 3, 3])

  server.settings.reply = () => undefined
  const cramped = await runSpec(lab, liveSpec({ contextTokens: 256 }))
  const causes = duelRows(lab.db, cramped.id).answers.map(({ cause, rouge_l }) => `${cause} ${rouge_l}`)
  expect(new Set(causes)).toEqual(new Set(['persona pool: context-overflow null']))
  expect(reportOf(lab.db, cramped).tables.length).toBeGreaterThan(0)
})

test('a recorded bank gives the duels and scores of the live run', async () => {
  await useFakeServer()
  const lab = scratchLab()
  const spec = liveSpec({ methods: ['naive', 'knockout'] })
  const live = duelRows(lab.db, (await runSpec(lab, spec)).id)
  const { bank } = await recordBank(
    { db: lab.db, gateway: openGateway(lab, { contextTokens: 8192 }) },
    duelsSpec.parse(spec),
    'lamp-4',
    () => {},
  )
  const recorded = await runSpec(lab, {
    kind: 'duels',
    data: { bank: writeJson(scratchFolder(), 'bank.json', bank) },
    methods: spec.methods,
    rounds: 3,
  })

  expect(recorded).toMatchObject({ source: 'recorded', liveCalls: 0 })
  expect(duelRows(lab.db, recorded.id)).toEqual({
    duels: live.duels,
    answers: live.answers.map((answer) => ({ ...answer, similarity: null })),
  })
})

test('non-Latin references are scored by the Unicode tokenizer, and the run says so', async () => {
  await useFakeServer({ reply: ({ text }) => (text.includes('New request:') ? '今天天气很好' : undefined) })
  const rows = [
    { user: 'a', input: '问候', output: '早上好' },
    { user: 'a', input: '天气', output: '今天天气很好' },
  ]
  const lab = scratchLab()
  const spec = liveSpec({ data: { file: writeJson(scratchFolder(), 'rows.json', rows) }, methods: ['naive'] })
  const run = await runSpec(lab, spec)
  expect(duelRows(lab.db, run.id).answers[0].rouge_l).toBe(1)
  expect(run.manifest.warnings.join()).toContain('Unicode tokenizer')
  expect((await runSpec(lab, { ...spec, tokenizer: 'compatible' })).manifest.warnings.join()).toContain(
    'erases non-Latin text',
  )
})

test("one stray non-Latin reference leaves a data set on rouge-score's tokenizer, with a warning", async () => {
  const bank = generatedBank({ users: 7 })
  bank.users[0].queries[0].reference = '今天天气很好'
  const data = { bank: writeJson(scratchFolder(), 'bank.json', bank) }
  const { manifest } = await runSpec(scratchLab(), { kind: 'duels', data, methods: ['naive'] })
  expect(manifest.data[0].tokenizer).toBe('compatible')
  expect(manifest.warnings.join()).toContain('in 1 of 21 references')
})

test('a replay explains each stored round: the champion has the top utility, the challenger the lowest ratio', async () => {
  const lab = scratchLab()
  const run = await runSpec(lab, {
    kind: 'duels',
    data: { bank: writeJson(scratchFolder(), 'bank.json', generatedBank({ users: 1 })) },
    methods: ['id-tap'],
    rounds: 4,
  })
  const trial = lab.db.prepare('SELECT id FROM trials').pluck().get() as string
  const explain = explainer(lab)
  const first = await explain(trial, 0)
  // This one goes on from the first, and a new process starts from nothing.
  const states = await explain(trial, 2)
  expect(states).toEqual(await explainer(lab)(trial, 2))
  expect(await explain(trial, 0)).toEqual(first)
  await expect(explain(trial, 3)).rejects.toThrow('no such trial or query')

  expect(states).toHaveLength(5)
  for (const { round, champion, challenger } of duelRows(lab.db, run.id).duels.filter(({ query }) => query === 2)) {
    const { utility, explorer } = states[round].explanation!
    const ratios = explorer!.gap.map((gap, persona) =>
      persona === champion ? Infinity : gap ** 2 / explorer!.gain[persona],
    )
    expect(utility[champion]).toBe(Math.max(...utility))
    expect(ratios[challenger]).toBe(Math.min(...ratios))
  }
})

test('a reference with no words scores 0 with a warning, and a bank keeps its credit and its labels', async () => {
  const bank = generatedBank({ users: 2 })
  bank.users[0].queries[0].reference = '…'
  Object.assign(bank.users[1].queries[0], { modelWritten: true })
  const lab = scratchLab()
  const run = await runSpec(lab, {
    kind: 'duels',
    data: { bank: writeJson(scratchFolder(), 'bank.json', bank) },
    methods: ['naive'],
  })

  const { answers } = duelRows(lab.db, run.id)
  expect(answers).toHaveLength(6)
  expect(answers[0].rouge_l).toBe(0)
  expect(answers[1].rouge_l).toBe(
    rouge(bank.users[0].queries[1].reference, bank.pools[0].queries[1].naive, { stem: true, tokenizer: 'compatible' })
      .rougeL.f,
  )
  expect(reportOf(lab.db, run)).toMatchObject({
    warnings: [expect.stringContaining('no word is in 1 of 6 references')],
    provenance: expect.stringMatching(/references of generated are model-written.*Random words/),
  })
})

test('a run cancelled before its process takes it stays cancelled', async () => {
  const server = await useFakeServer()
  const lab = scratchLab()
  const { id } = await runFor(lab, duelsSpec.parse(liveSpec()))
  requestRun(lab, id)
  stopRun(lab, id, 'cancel')
  expect(await attemptRun(lab, id, new AbortController().signal)).toMatchObject({ status: 'cancelled' })
  expect(server.requests).toEqual([])
})
