import { existsSync, readdirSync } from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { dispatcher } from '../../src-main/api/dispatch.ts'
import { createRoutes } from '../../src-main/api/routes.ts'
import { reportOf } from '../../src-main/runs/report.ts'
import { exportRun, importRun } from '../../src-main/runs/transfer.ts'
import { copyRun } from '../../src-main/store/partial-imports.ts'
import { listRuns } from '../../src-main/store/runs.ts'
import { liveSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { storeLargeRun } from '../support/large-run.ts'
import { killAll, processesMarked } from '../support/processes.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

const patience = { timeout: 60_000, interval: 5 }
const cancelled = { ok: false, fault: { kind: 'interruption', message: 'Cancelled.' } }
const count = (lab, table: string) => lab.db.prepare(`SELECT count(*) FROM ${table}`).pluck().get()

async function engine() {
  const server = await useFakeServer()
  const lab = scratchLab()
  vi.stubEnv('TEST_MARK', lab.folder)
  const dispatch = dispatcher(createRoutes(lab))
  const call = (name: string, input = {}): Promise<ReturnType<typeof JSON.parse>> => dispatch(name, input, 'researcher')
  /** A plan whose pilot waits for a model that never answers. */
  async function stuckPlan() {
    server.requests.length = 0
    server.inject('hang', { times: Infinity })
    const answer = call('runs.plan', { spec: liveSpec() })
    await vi.waitUntil(() => server.requests.some(({ fault }) => fault === 'hang'), patience)
    return { answer }
  }
  return { lab, call, stuckPlan, processes: () => processesMarked(lab.folder) }
}

async function largeFile(users: number) {
  const source = scratchLab()
  const run = storeLargeRun(source.db, users)
  const file = path.join(scratchFolder(), 'run.plrun')
  await exportRun(source, run.id, file)
  return { source, run, file }
}

test('a task is listed while it runs, and Cancel, a crash and closing the lab each end it with their cause', async () => {
  const { lab, call, stuckPlan, processes } = await engine()
  const first = await stuckPlan()
  const { value: tasks } = await call('tasks.list')
  expect(tasks).toMatchObject([{ title: 'Planning the run' }])
  await call('tasks.cancel', { id: tasks[0].id })
  expect(await first.answer).toEqual(cancelled)
  expect([processes(), (await call('tasks.list')).value]).toEqual([[], []])

  const second = await stuckPlan()
  killAll(processes())
  expect((await second.answer).fault).toEqual({ kind: 'interruption', message: expect.stringContaining('SIGKILL') })

  const third = await stuckPlan()
  await lab.close()
  expect((await third.answer).fault.message).toBe('The lab was closed.')
  expect(processes()).toEqual([])
})

test('one process serves one task after another, and a cancelled import leaves no row', async () => {
  const { source, run, file } = await largeFile(60)
  const { lab, call, processes } = await engine()
  const { value: imported } = await call('runs.import', { path: file })
  const used = processes()
  const { value: report } = await call('results.report', { run: imported.id })
  expect(report.tables).toEqual(reportOf(source.db, run).tables)
  await call('runs.delete', { id: imported.id })
  expect([used.length, processes()]).toEqual([1, used])

  // The import cannot get past its first write while this transaction is open.
  lab.db.exec('BEGIN IMMEDIATE')
  const answer = call('runs.import', { path: file })
  const locks = path.join(lab.folder, 'locks')
  await vi.waitUntil(() => readdirSync(locks).length === 2, patience)
  const [task] = (await call('tasks.list')).value
  const cancelling = call('tasks.cancel', { id: task.id })
  lab.db.exec('COMMIT')
  await cancelling
  expect(await answer).toEqual(cancelled)
  expect(['runs', 'pools', 'trials', 'duels'].map((table) => count(lab, table))).toEqual([0, 0, 0, 0])
})

test('a run that is being imported is in no list, and lets others write between its transactions', async () => {
  const { file } = await largeFile(60)
  const lab = scratchLab()
  const seen: unknown[] = []
  const watch = setInterval(() => count(lab, 'runs') && seen.push([listRuns(lab.db), lab.db.inTransaction]), 1)
  await importRun(lab, file).finally(() => clearInterval(watch))
  expect(seen[0]).toEqual([[], false])
  expect(count(lab, 'duels')).toBe(60 * 4 * 5 * 10)
})

test('what a killed import left is removed by the next', async () => {
  const { file } = await largeFile(2)
  const [elsewhere, lab] = [scratchLab(), scratchLab()]
  await copyRun(elsewhere.db, lab.db, (await importRun(elsewhere, file)).id, { onRow() {} })
  expect([listRuns(lab.db), count(lab, 'subjects')]).toEqual([[], 2])
  await importRun(lab, file)
  expect(['runs', 'pools', 'subjects', 'trials'].map((table) => count(lab, table))).toEqual([1, 2, 2, 8])
})

test('a cancelled export leaves no file', async () => {
  const lab = scratchLab()
  const { id } = storeLargeRun(lab.db, 20)
  const file = path.join(scratchFolder(), 'run.plrun')
  const stop = new AbortController()
  const work = { signal: stop.signal, progress: () => stop.abort(new Error('Enough.')) }
  await expect(exportRun(lab, id, file, work)).rejects.toThrow('Enough.')
  expect([existsSync(file), readdirSync(path.dirname(file))]).toEqual([false, []])
})
