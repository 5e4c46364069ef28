// Stores a small lab of the present format in fixtures/. Run it from the repository's root, after adding a migration.
import assert from 'node:assert'
import { existsSync, rmSync } from 'node:fs'
import path from 'node:path'
import { metrics } from '../../src-main/experiments/likebench/cohort/types.ts'
import { reportOf } from '../../src-main/runs/report.ts'
import { exportRun } from '../../src-main/runs/transfer.ts'
import { migrations } from '../../src-main/store/migrations/index.ts'
import { rateTurn, startReview } from '../../src-main/studies/review/review.ts'
import { cliJson } from '../support/cli.ts'
import { liveSpec, runSpec, writeJson } from '../support/experiments.ts'
import { fakeModels, startFakeServer } from '../support/fake-server.ts'
import { passphrase, smallDesign, startEngine, takePart } from '../support/studies.ts'

const folder = `tests/store/fixtures/format-${migrations.length}`
assert(!existsSync(folder), `${folder} exists, and a released fixture must stay as it is.`)
const server = await startFakeServer()
Object.assign(process.env, server.env)
const { lab, call } = startEngine(folder)

const duels = await runSpec(lab, liveSpec({ data: { file: 'resources/samples/notices.csv', users: 2, queries: 2 } }))
const likebench = await runSpec(lab, {
  kind: 'likebench',
  cohort: { profiles: 2 },
  sessions: 2,
  turns: 1,
  assistants: [{ model: fakeModels.generator, mode: 'dynamic-profile' }],
  models: { user: fakeModels.judge },
  judgeCheckPairs: 1,
})
await exportRun(lab, duels.id, path.join(folder, 'duels.plrun'))
const runs = Object.fromEntries([duels, likebench].map((run) => [run.kind, reportOf(lab.db, run).tables[0].rows]))

const reviewer = startReview(lab.db, likebench.id, 2)
const scores = Object.fromEntries(metrics.map((metric) => [metric, 4]))
rateTurn(lab.db, { run: likebench.id, reviewer }, 0, scores)

const { id } = await call('studies.create', { name: 'Fixture', design: smallDesign(), passphrase })
await takePart(call, id)
await call('participant.leave', { passphrase })
await lab.close()
await server.stop()

const { tidy } = await cliJson(['study', 'export', 'Fixture', '--lab', folder], { PERSONA_LAB_PASSPHRASE: passphrase })
writeJson(folder, 'expected.json', { runs, study: tidy })
rmSync(path.join(folder, 'locks'), { recursive: true, force: true })
