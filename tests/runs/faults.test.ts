import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { promisify } from 'node:util'
import { beforeEach, describe, expect, test, vi } from 'vitest'
import { createRoutes } from '../../src-main/api/routes.ts'
import { processScript } from '../../src-main/foundation/locations.ts'
import { randomFor } from '../../src-main/foundation/random.ts'
import { attemptRun } from '../../src-main/runs/attempt.ts'
import { currentRuns, requestRun, stopRun } from '../../src-main/runs/registry.ts'
import { runDocument } from '../../src-main/runs/report.ts'
import { openLab, type Lab } from '../../src-main/store/lab.ts'
import { listRuns } from '../../src-main/store/runs.ts'
import { cliJson, startCli } from '../support/cli.ts'
import { duelRows, generatedBank, liveSpec, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels, faults } from '../support/fake-server.ts'
import { killAll, processesMarked } from '../support/processes.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

const specs = {
  duels: liveSpec({
    methods: ['naive', 'knockout', 'id-tap', 'scout'],
    personas: { count: 16 },
    models: fakeModels,
    feedback: { judge: 'model', flip: 0.1 },
  }),
  likebench: {
    kind: 'likebench',
    cohort: { profiles: 2 },
    sessions: 3,
    turns: 2,
    assistants: [
      { model: fakeModels.generator, mode: 'dynamic-profile' },
      { model: fakeModels.generator, mode: 'duels', method: 'knockout', duelsPerSession: 2, personas: { count: 4 } },
    ],
    models: { user: fakeModels.judge, embedder: fakeModels.embedder },
    judgeCheckPairs: 1,
  },
}
const patience = { timeout: 60_000, interval: 50 }

// Results repeat exactly on one back end, and only a child of this process could load the native one.
beforeEach(() => void vi.stubEnv('PERSONA_LAB_BACKEND', 'wasm'))

/** The lab's one run: its numbers and its duels, without ids, timings or counts of calls. */
function resultOf(lab: Lab) {
  const [run, ...others] = listRuns(lab.db)
  expect(others).toEqual([])
  const incidental = /^(run|name|modelCalls|algorithmShare)$|seconds|MsPerRound/i
  const document = JSON.parse(
    JSON.stringify(runDocument(lab.db, run), (key, value) => (incidental.test(key) ? undefined : value)),
  )
  return { document, ...duelRows(lab.db, run.id) }
}

async function uninterrupted(spec: object) {
  const lab = scratchLab()
  expect(await runSpec(lab, spec)).toMatchObject({ status: 'finished', cause: null })
  return resultOf(lab)
}

function command(lab: Lab, spec: object) {
  const args = ['run', writeJson(scratchFolder(), 'spec.json', spec), '--lab', lab.folder]
  const processes = () => processesMarked(lab.folder)
  return {
    args,
    processes,
    start: () => startCli([...args, '--json'], { TEST_MARK: lab.folder }),
    allEnded: () => vi.waitFor(() => expect(processes()).toEqual([]), patience),
  }
}

describe.each(Object.entries(specs))('a %s run', (kind, spec) => {
  test(
    'survives SIGKILL at 25 random points, asks nothing twice that was stored, and leaves no process',
    { timeout: 400_000 },
    async () => {
      const server = await useFakeServer()
      const expected = await uninterrupted(spec)
      const calls = server.requests.filter((request) => request.kind === 'generate').length
      const lab = scratchLab()
      const run = command(lab, spec)
      const random = randomFor('kills', kind)
      const storedCount = () =>
        lab.db.prepare("SELECT count(*) FROM calls WHERE kind = 'generate'").pluck().get() as number
      server.requests.length = 0

      for (let kill = 0; kill < 25; kill++) {
        const { child, done } = run.start()
        let left = 1 + Math.floor((random() * calls) / 30)
        const everyProcess = random() < 0.5
        const strike = () => (everyProcess ? killAll(run.processes()) : child.kill('SIGKILL'))
        // The blow lands while a request waits, or a moment later, while its reply is being stored and used.
        server.settings.reply = () =>
          void (--left === 0 && (random() < 0.5 ? strike() : setTimeout(strike, random() * 3)))
        const before = storedCount()
        expect((await done).status).toBeNull()
        await run.allEnded()
        expect(storedCount()).toBeGreaterThanOrEqual(before)
        expect(currentRuns(lab)[0]).toMatchObject({ status: 'paused', cause: expect.stringContaining('process') })
      }
      server.settings.reply = () => undefined
      const stored = storedCount()
      const asked = server.requests.filter((request) => request.kind === 'generate').length
      expect((await run.start().done).status).toBe(0)

      const last = server.requests.filter((request) => request.kind === 'generate').slice(asked)
      expect(last).toHaveLength(calls - stored)
      expect(resultOf(lab)).toEqual(expected)
      await run.allEnded()
    },
  )

  test('pauses with a cause on each lasting server fault, rides out brief ones, and ends in the uninterrupted result', async () => {
    const server = await useFakeServer()
    const expected = await uninterrupted(spec)
    const lab = scratchLab()
    writeJson(lab.folder, 'servers.yaml', { localOllama: false, servers: [{ url: server.url }] })
    const random = randomFor('faults', kind)

    for (const fault of faults) {
      vi.stubEnv('PERSONA_LAB_DEADLINE_SECONDS', fault === 'hang' ? '0.3' : '60')
      server.inject(fault, { after: Math.floor(random() * 8), times: Infinity })
      expect(await runSpec(lab, spec)).toMatchObject({
        status: 'paused',
        cause: expect.stringContaining(new URL(server.url).host),
      })
      await server.heal()
    }
    vi.stubEnv('PERSONA_LAB_DEADLINE_SECONDS', '60')
    for (const [index, fault] of (['500', '503', 'cut', 'invalid-json'] as const).entries())
      server.inject(fault, { after: 10 * index, times: 2 })
    expect(await runSpec(lab, spec)).toMatchObject({ status: 'finished', cause: null })
    expect(resultOf(lab)).toEqual(expected)
  })

  test("pauses when a model's digest changes, and goes on when the model is back", async () => {
    const server = await useFakeServer()
    const expected = await uninterrupted(spec)
    const lab = scratchLab()
    let left = 20
    server.settings.reply = () =>
      --left === 0 ? ((server.settings.digest = 'other'), 'a reply of the other model') : undefined

    const stopped = { status: 'paused', cause: expect.stringMatching(/digest|changed/) }
    const run = await runSpec(lab, spec)
    expect(run).toMatchObject(stopped)
    requestRun(lab, run.id)
    expect(await attemptRun(lab, run.id, new AbortController().signal)).toMatchObject(stopped)
    server.settings.digest = 'first'
    await runSpec(lab, spec)
    expect(resultOf(lab)).toEqual(expected)
  })

  test('pauses on a full disk, and finishes when there is room', async () => {
    await useFakeServer()
    const expected = await uninterrupted(spec)
    const [folder, disk] = [scratchFolder(), scratchFolder()]
    const run = '"$1" "$2" run "$3" --lab "$4" --json'
    const script = `mount -t tmpfs -o size=900k tmpfs "$4" && { ${run} > "$5/first.json"; mount -o remount,size=64m "$4" && ${run} && cp -r "$4" "$5/lab"; }`
    const args = [
      process.execPath,
      processScript('cli/cli.process'),
      writeJson(folder, 'spec.json', spec),
      disk,
      folder,
    ]
    await promisify(execFile)('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, 'sh', ...args])

    expect(JSON.parse(readFileSync(path.join(folder, 'first.json'), 'utf8'))).toMatchObject({
      status: 'paused',
      cause: expect.stringContaining('disk is full'),
    })
    const lab = openLab(path.join(folder, 'lab'))
    expect(resultOf(lab)).toEqual(expected)
    await lab.close()
  })

  test('started twice from the command line and once in the app is one run, with each call made once', async () => {
    const server = await useFakeServer()
    const expected = await uninterrupted(spec)
    const calls = server.requests.splice(0).length
    const lab = scratchLab()
    const run = command(lab, spec)
    const routes = createRoutes(lab)
    const [first, second, started] = await Promise.all([
      cliJson(run.args),
      cliJson(run.args),
      routes['runs.start'].handle({ spec, fresh: false }),
    ])

    expect([first.run, second.run]).toEqual([started.id, started.id])
    expect(server.requests).toHaveLength(calls)
    expect(resultOf(lab)).toEqual(expected)
    expect((await cliJson(run.args)).modelCalls.live).toBe(0)
  })
})

test('the app pauses a run that the command line started, and Ctrl-C does too', async () => {
  const server = await useFakeServer()
  const lab = scratchLab()
  const run = command(lab, specs.duels)
  for (const stop of [() => stopRun(lab, listRuns(lab.db)[0].id, 'pause'), (child) => child.kill('SIGINT')]) {
    const { child, done } = run.start()
    server.requests.length = 0
    server.inject('hang', { after: 3 })
    await vi.waitFor(() => expect(server.requests.at(-1)?.fault).toBe('hang'), patience)
    stop(child)
    const { status, stdout } = await done
    expect([status, JSON.parse(stdout).status, currentRuns(lab)[0].status]).toEqual([1, 'paused', 'paused'])
    await run.allEnded()
  }
})

test('a bank run killed midway gives the uninterrupted result exactly', async () => {
  const bank = writeJson(scratchFolder(), 'bank.json', generatedBank({ users: 30, personas: 24 }))
  const spec = { kind: 'duels', data: { bank }, methods: ['knockout', 'id-tap', 'scout'], feedback: { flip: 0.15 } }
  const lab = scratchLab()
  const run = command(lab, spec)
  const { child, done } = run.start()
  await vi.waitFor(() => expect(lab.db.prepare('SELECT count(*) FROM run_trials').pluck().get()).toBeGreaterThan(0), {
    ...patience,
    interval: 5,
  })
  child.kill('SIGKILL')
  await done
  await run.allEnded()

  expect(currentRuns(lab)[0].status).toBe('paused')
  await cliJson(run.args)
  expect(resultOf(lab)).toEqual(await uninterrupted(spec))
})

test('a run that is resumed the moment it pauses goes on', async () => {
  const server = await useFakeServer()
  const lab = scratchLab()
  const routes = createRoutes(lab)
  const status = () => listRuns(lab.db)[0].status
  server.inject('500', { after: 3, times: Infinity })
  const { id } = await routes['runs.start'].handle({ spec: specs.duels, fresh: false })
  await vi.waitUntil(() => status() === 'paused', { ...patience, interval: 1 })
  await server.heal()
  await routes['runs.resume'].handle({ id })
  await expect.poll(status, patience).toBe('finished')
})
