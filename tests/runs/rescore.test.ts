import path from 'node:path'
import { expect, test } from 'vitest'
import { rescoringSpec } from '../../src-main/experiments/duels/rescore/spec.ts'
import { duelSummary } from '../../src-main/experiments/duels/scores/summary.ts'
import { resourcePath } from '../../src-main/foundation/locations.ts'
import { planSpec } from '../../src-main/runs/plan.ts'
import { currentRun, deleteRun, runFor } from '../../src-main/runs/registry.ts'
import { reopenFailed } from '../../src-main/runs/retry.ts'
import { exportRun, importRun } from '../../src-main/runs/transfer.ts'
import { dropCache } from '../../src-main/store/runs.ts'
import { cliJson } from '../support/cli.ts'
import { duelRows, liveSpec, runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { writeText } from '../support/modules.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

test('another evaluator gives what a run with it would have, asks nothing of the generator, and leaves the run as it was', async () => {
  const server = await useFakeServer()
  const lab = scratchLab()
  const spec = liveSpec({ methods: ['naive', 'knockout'], sweep: { rounds: [1, 3] } })
  const run = await runSpec(lab, spec)
  const before = duelRows(lab.db, run.id)
  const again = rescoringSpec(lab.db, run.id, { metrics: [], evaluator: fakeModels.judge, judging: 'probabilities' })
  // Two conditions, two users and two queries, in both orders.
  expect((await planSpec(lab, again, { pilot: false })).calls).toBe(16)
  const asked = server.requests.length
  const rescored = await runSpec(lab, again)
  expect(new Set(server.requests.slice(asked).map(({ model }) => model))).toEqual(new Set([fakeModels.judge]))
  expect(duelRows(lab.db, run.id)).toEqual(before)
  expect((await runFor(lab, again)).id).toBe(rescored.id)
  await expect(runFor(lab, { ...again, seeds: [2] })).rejects.toThrow('Remove "rescore"')

  const direct = await runSpec(lab, {
    ...spec,
    judging: 'probabilities',
    models: { ...spec.models, evaluator: fakeModels.judge },
  })
  const expected = duelRows(lab.db, direct.id)
  expect(expected.answers.filter(({ win }) => win !== null)).toHaveLength(8)
  deleteRun(lab, run.id)
  expect(duelRows(lab.db, rescored.id)).toEqual(expected)
  const [file, other] = [path.join(scratchFolder(), 'a.plrun'), scratchLab()]
  await exportRun(lab, rescored.id, file)
  expect(duelRows(other.db, (await importRun(other, file)).id)).toEqual(expected)

  const bare = await runSpec(lab, liveSpec({ methods: ['knockout'], responses: { temperature: 0 } }))
  const impossible = rescoringSpec(lab.db, bare.id, { metrics: [], evaluator: fakeModels.judge })
  await expect(runFor(lab, impossible)).rejects.toThrow('has no naive responses')
})

test('the command scores an imported run on new metrics, with no data file and no model', async () => {
  const lab = scratchLab()
  const sample = await importRun(lab, resourcePath('samples', 'duels.plrun'))
  const text =
    "console.log('Not for the JSON.')\nexport default { name: 'size', score: ({ response }) => [...response].length }"
  const module = writeText(scratchFolder(), 'size.mjs', text)
  const { methods, status, modelCalls } = await cliJson([
    'rescore',
    sample.id,
    '--metric',
    'chrf',
    '--metric',
    module,
    '--lab',
    lab.folder,
  ])
  expect([status, modelCalls.live]).toEqual(['finished', 0])
  expect(methods.map(({ rougeL }) => rougeL)).toEqual(duelSummary(lab.db, sample).methods.map(({ rougeL }) => rougeL))
  const naive = `SELECT avg(size) FROM (SELECT avg(length(text)) AS size FROM queries JOIN responses USING (response_set)
    WHERE persona = -1 GROUP BY subject_id)`
  expect(methods[0].metrics.size.mean).toBeCloseTo(lab.db.prepare(naive).pluck().get() as number, 9)
  expect(methods[0].metrics.chrF.n).toBe(methods[0].users)
  expect(duelSummary(lab.db, sample).methods[0].metrics).not.toHaveProperty('chrF')
})

test("a retry leaves other runs their metric's failures, and a run that scores again those that it inherited", async () => {
  await useFakeServer()
  const [lab, folder] = [scratchLab(), scratchFolder()]
  const metric = (name: string) => ({
    module: writeText(
      folder,
      `${name}.mjs`,
      `import { existsSync } from 'node:fs'
      export default { name: '${name}', score: () => existsSync(new URL('mended', import.meta.url)) ? 2 : NaN }`,
    ),
  })
  const figuresOf = ({ id }) => {
    dropCache(lab.db, id)
    const [{ metricFailures, metrics }] = duelSummary(lab.db, currentRun(lab, id)).methods
    return [metricFailures, metrics.first.mean, metrics.second?.mean]
  }
  const spec = liveSpec({ methods: ['knockout'], metrics: [metric('first')] })
  const run = await runSpec(lab, spec)
  const again = rescoringSpec(lab.db, run.id, { metrics: [metric('second')] })
  const rescored = await runSpec(lab, again)
  const widerSpec = { ...spec, metrics: [metric('first'), metric('second')] }
  const wider = await runSpec(lab, widerSpec)
  writeText(folder, 'mended', '')
  async function retry({ id }, itsSpec: object) {
    expect(await reopenFailed(lab, id, new Date())).toBe(true)
    await runSpec(lab, itsSpec)
    return [run, rescored, wider].map(figuresOf)
  }
  const [failed, halfMended] = [
    [4, null, undefined],
    [4, null, 2],
  ]
  expect(await retry(rescored, again)).toEqual([failed, halfMended, [8, null, null]])
  expect(await retry(run, spec)).toEqual([[0, 2, undefined], halfMended, [8, null, null]])
  expect(await retry(wider, widerSpec)).toEqual([[0, 2, undefined], halfMended, [0, 2, 2]])
})

test('an evaluator that has met the same answers before loses no metric of the run', async () => {
  await useFakeServer()
  const lab = scratchLab()
  const module = writeText(scratchFolder(), 'two.mjs', "export default { name: 'two', score: () => 2 }")
  const evaluated = async (metrics: object[]) => {
    const { id } = await runSpec(lab, liveSpec({ methods: ['knockout', 'naive'], metrics }))
    return runSpec(lab, rescoringSpec(lab.db, id, { metrics: [], evaluator: fakeModels.judge }))
  }
  await evaluated([])
  expect(duelSummary(lab.db, await evaluated([{ module }])).methods[0].metrics.two).toMatchObject({ mean: 2, n: 2 })
})
