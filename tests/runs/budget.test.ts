import { expect, test } from 'vitest'
import { duelReport } from '../../src-main/experiments/duels/report.ts'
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
