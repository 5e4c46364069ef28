import { expect, test } from 'vitest'
import { openGateway } from '../../src-main/models/gateway.ts'
import { experimentOf } from '../../src-main/runs/kinds.ts'
import { planSpec } from '../../src-main/runs/plan.ts'
import { parseSpec } from '../../src-main/runs/spec.ts'
import { cliJson } from '../support/cli.ts'
import { dataFixture, liveSpec, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

test('a plan counts the calls that the run then makes, and afterwards finds them all stored', async () => {
  const server = await useFakeServer()
  const lab = scratchLab()
  const written = liveSpec({
    data: { file: dataFixture('lamp-4/dev_questions.json'), users: 2, queries: 1 },
    methods: ['naive', 'knockout', 'persona-agent'],
    personas: { count: 20 },
  })
  const spec = parseSpec(written, 'spec')
  const plan = await planSpec(lab, spec, { pilot: false })
  expect(server.requests).toEqual([])
  expect(plan).toMatchObject({ users: 2, storedCalls: 0, overflows: 0, hours: null })

  await runSpec(lab, written)
  const made = lab.db.prepare("SELECT purpose, count(*) FROM calls WHERE kind = 'generate' GROUP BY 1").raw().all() as [
    string,
    number,
  ][]
  const planned = Object.fromEntries(
    plan.workload.filter(({ kind }) => kind === 'generate').map(({ purpose, calls }) => [purpose, calls]),
  )
  expect(Object.fromEntries(made)).toEqual(planned)
  expect(await planSpec(lab, spec, { pilot: true })).toMatchObject({ storedCalls: plan.calls, hours: 0 })
})

test('a plan warns of overflows, and its pilot gives a time', async () => {
  await useFakeServer({ latency: 2 })
  const plan = await planSpec(scratchLab(), parseSpec(liveSpec({ contextTokens: 512 }), 'spec'), { pilot: true })
  expect(plan.overflows).toBeGreaterThan(0)
  expect(plan.warnings.join()).toContain('contextTokens')
  expect(plan.hours).toBeGreaterThan(0)
})

async function checkOf(choose: (reference: string, a: string, b: string) => string) {
  await useFakeServer({
    reply({ text, seed }) {
      const parts = /Reference:\n(.*)\n\nResponse A:\n(.*)\n\nResponse B:\n(.*)\n\nWhich/s.exec(text)
      return parts ? choose(parts[1], parts[2], parts[3]) : `draft ${seed}${' and more'.repeat(seed % 97)}`
    },
  })
  const spec = liveSpec({
    data: { file: dataFixture('lamp-4/dev_questions.json') },
    models: fakeModels,
    feedback: { judge: 'model' },
    judgeCheckPairs: 12,
  })
  const check = await (await experimentOf(parseSpec(spec, 'spec'))).checkJudge(openGateway(scratchLab()))
  const cells = Object.entries(check!.table.rows[0].cells).map(([key, cell]) => [
    key,
    typeof cell === 'object' ? cell?.mean : cell,
  ])
  return { ...Object.fromEntries(cells), warnings: check!.warnings, exhibits: check!.table.rows[0].exhibits }
}

const closer = (first: boolean) => JSON.stringify({ closer: first ? 'A' : 'B' })

test('the judge check shows a judge that always picks the first to be a coin', async () => {
  expect(await checkOf(() => closer(true))).toMatchObject({
    failed: 0,
    first: 1,
    swap: 0,
    longer: 0.5,
    plain: 0.5,
    warnings: [expect.stringContaining('coin')],
  })
})

test('the judge check passes a judge that finds the reference, and shows its taste for length', async () => {
  const check = await checkOf((reference, a, b) =>
    closer(reference.startsWith(a) || (!reference.startsWith(b) && a.length > b.length)),
  )
  expect(check).toMatchObject({ failed: 0, longer: 1, plain: 1, warnings: [] })
})

test('the judge check keeps each pair, with what the judge made of it on either side', async () => {
  const verdicts = ({ judged }) => judged.map(({ verdict }) => verdict)
  const byPosition = await checkOf(() => closer(true))
  expect(new Set(byPosition.exhibits.flatMap(verdicts))).toEqual(
    new Set(['Shown first: chosen. Shown second: not chosen.']),
  )

  const { exhibits } = await checkOf((reference, a) => closer(reference.startsWith(a)))
  const plain = exhibits.filter(({ title }) => title.startsWith('Plain'))
  expect(plain).toHaveLength(exhibits.length / 2)
  expect(plain[0].context[0].text.startsWith(plain[0].judged[0].text)).toBe(true)
  expect(verdicts(plain[0])).toEqual([
    'Shown first: chosen. Shown second: chosen.',
    'Shown first: not chosen. Shown second: not chosen.',
  ])
})

test('the judge check counts failures, and gives no rates without answers', async () => {
  expect(await checkOf(() => 'no')).toMatchObject({
    failed: 1,
    first: null,
    plain: null,
    warnings: [expect.stringContaining('coin'), expect.stringContaining('no valid verdict')],
  })
})

test('the judge check warns of a judge that gets plain pairs right but goes by position on ordinary ones', async () => {
  const check = await checkOf((reference, _, b) => closer(!reference.startsWith(b)))
  expect(check).toMatchObject({ plain: 1, swap: 0, warnings: [expect.stringContaining('sides are swapped')] })
})

test("a plan's JSON has the judge check's figures, and none of its texts", async () => {
  await useFakeServer()
  const folder = scratchFolder()
  const spec = writeJson(
    folder,
    'spec.json',
    liveSpec({ models: fakeModels, feedback: { judge: 'model' }, judgeCheckPairs: 2 }),
  )
  const { judgeCheck } = await cliJson(['plan', spec, '--check-judge', '--lab', folder])
  expect(judgeCheck.table.rows).toEqual([{ cells: expect.objectContaining({ judge: fakeModels.judge }) }])
})
