import { expect, test } from 'vitest'
import { duelReport } from '../../src-main/experiments/duels/report.ts'
import { Interruption } from '../../src-main/foundation/errors.ts'
import { planSpec } from '../../src-main/runs/plan.ts'
import { parseSpec } from '../../src-main/runs/spec.ts'
import { generatedBank, liveSpec, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

const scouts = (...budgets: number[]) => budgets.map((budget) => ({ name: 'scout', generations: 6, budget }))

test("a report plots each method's score against its choices in all, and against its generations", async () => {
  const lab = scratchLab()
  const data = { bank: writeJson(scratchFolder(), 'bank.json', generatedBank()) }
  const run = await runSpec(lab, { kind: 'duels', data, rounds: 3, methods: ['knockout', ...scouts(0, 4), 'oracle'] })
  const { figures, tables } = duelReport(lab.db, run)
  const pointsOf = (id: string) => figures.find((figure) => figure.id === id)!.points
  const joined = 'scout (generations: 6, by budget)'
  // Three queries, on each of which a budget of 4 allows one duel.
  expect(pointsOf('by-choices').map(({ series, x }) => [series, x])).toEqual([
    ['knockout', 9],
    [joined, 0],
    [joined, 3],
  ])
  expect(pointsOf('by-generations').map(({ x }) => x)).toEqual([4, 6, 6])
  for (const point of pointsOf('by-choices')) {
    const row = tables[0].rows.find(({ selection }) => selection!.label === point.selection.label)!
    expect(point).toMatchObject(row.cells.rougeL)
  }
})

test('a query that failed adds no choices to the figure', async () => {
  const [lab, bank] = [scratchLab(), generatedBank()]
  bank.pools[0].queries[2].responses.fill(null)
  const data = { bank: writeJson(scratchFolder(), 'bank.json', bank) }
  const run = await runSpec(lab, { kind: 'duels', data, rounds: 3, seeds: [1, 2], methods: scouts(2) })
  expect(duelReport(lab.db, run).figures.find(({ id }) => id === 'by-choices')!.points).toMatchObject([{ x: 2 }])
})

test('a run that is paused in the middle of a query goes on with what is left of the budget', async () => {
  const server = await useFakeServer()
  const models = { ...liveSpec().models, judge: fakeModels.judge }
  const data = { ...liveSpec().data, users: 1, queries: 2 }
  const spec = liveSpec({ data, methods: scouts(5), models, feedback: { judge: 'model' } })
  const duelsOf = (lab) =>
    lab.db.prepare('SELECT query, round, champion, challenger, verdict FROM duels ORDER BY query, round').all()
  const [whole, paused] = [scratchLab(), scratchLab()]
  await runSpec(whole, spec)
  expect(duelsOf(whole).map(({ query }) => query)).toEqual([0, 0, 1])

  const pause = new AbortController()
  server.settings.reply = () => void (duelsOf(paused).length > 0 && pause.abort(new Interruption('Paused.')))
  await runSpec(paused, spec, pause.signal)
  expect(duelsOf(paused)).toHaveLength(1)
  await runSpec(paused, spec)
  expect(duelsOf(paused)).toEqual(duelsOf(whole))
})

test("a plan counts only the judge's calls that the budget allows", async () => {
  await useFakeServer()
  const judgeCalls = async (budget: number) => {
    const models = { ...liveSpec().models, judge: fakeModels.generator }
    const spec = parseSpec(liveSpec({ methods: scouts(budget), models, feedback: { judge: 'model' } }), 'spec')
    const { workload } = await planSpec(scratchLab(), spec, { pilot: false })
    return workload.find(({ purpose }) => purpose === 'judge')?.calls ?? 0
  }
  // Two users with two queries of three rounds.
  expect([await judgeCalls(0), await judgeCalls(1), await judgeCalls(1000)]).toEqual([0, 2, 12])
})
