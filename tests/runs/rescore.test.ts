import path from 'node:path'
import { expect, test } from 'vitest'
import { rescoringSpec } from '../../src-main/experiments/duels/rescore/spec.ts'
import { duelSummary } from '../../src-main/experiments/duels/scores/summary.ts'
import { resourcePath } from '../../src-main/foundation/locations.ts'
import { planSpec } from '../../src-main/runs/plan.ts'
import { deleteRun, runFor } from '../../src-main/runs/registry.ts'
import { exportRun, importRun } from '../../src-main/runs/transfer.ts'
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
