import { fork } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { dispatcher } from '../../src-main/api/dispatch.ts'
import { createRoutes } from '../../src-main/api/routes.ts'
import { processScript } from '../../src-main/foundation/locations.ts'
import { generatedBank, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { processesMarked } from '../support/processes.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

const closed = { ok: false, fault: { kind: 'interruption', message: 'The lab was closed.' } }

function bankSpec(users: number) {
  const bank = writeJson(scratchFolder(), 'bank.json', generatedBank({ users }))
  return { kind: 'duels', data: { bank }, methods: ['id-tap'] }
}

async function markedEngine(lab = scratchLab()) {
  await useFakeServer()
  vi.stubEnv('TEST_MARK', lab.folder)
  const dispatch = dispatcher(createRoutes(lab))
  const processes = () => processesMarked(lab.folder)
  return {
    lab,
    processes,
    call: (name: string, input = {}) => dispatch(name, input, 'researcher'),
    started: () => vi.waitFor(() => expect(processes()).not.toEqual([]), { timeout: 60_000, interval: 5 }),
  }
}

test('closing a lab ends the replays under way, and starts none of those that wait', async () => {
  const lab = scratchLab()
  await runSpec(lab, bankSpec(1))
  const trial = lab.db.prepare('SELECT id FROM trials').pluck().get()
  const { call, started, processes } = await markedEngine(lab)
  const answers = Promise.all([1, 2, 3].map((query) => call('results.explain', { trial, query })))
  await started()
  await lab.close()

  expect(processes()).toEqual([])
  expect(await answers).toEqual([closed, closed, closed])
})

test('closing a lab waits for the process of its run', async () => {
  const { lab, call, processes } = await markedEngine()
  await call('runs.start', { spec: bankSpec(200) })
  await vi.waitFor(() => expect(lab.db.prepare('SELECT count(*) FROM run_trials').pluck().get()).toBeGreaterThan(0), {
    timeout: 60_000,
  })
  await lab.close()

  expect(processes()).toEqual([])
})

test('an engine whose shell has gone before it is ready ends cleanly, with no database left open', async () => {
  const folder = scratchFolder()
  const engine = fork(processScript('api/engine.process'), [folder], { execArgv: [] })
  engine.disconnect()

  expect(await once(engine, 'exit')).toEqual([0, null])
  expect(readdirSync(folder)).not.toContain('lab.db-wal')
})

test('closing a lab interrupts the check of the back end, which is no defect', async () => {
  const { lab, call, started } = await markedEngine()
  const answer = call('models.status')
  await started()
  await lab.close()

  expect(await answer).toEqual(closed)
})
