// How long each dashboard takes to open in Chromium on a run of the paper's size, against the shipped sample.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { median, range } from 'd3'
import { refreshDuelCache } from '../../src-main/experiments/duels/scores/cache.ts'
import { resourcePath } from '../../src-main/foundation/locations.ts'
import { randomFor } from '../../src-main/foundation/random.ts'
import type { Database } from '../../src-main/store/database.ts'
import { openLab } from '../../src-main/store/lab.ts'
import { openInBrowser } from '../support/browser.ts'
import { storeRun, storeUser } from '../support/stored-run.ts'

type App = Awaited<ReturnType<typeof openInBrowser>>

const methods = ['id-tap', 'pohf', 'double-ts', 'knockout']
const repeats = 3

/** Each screen's path, and what shows that its main content is drawn. Two go on to replay a trial, which is timed too. */
const screens: Record<string, [path: string, drawn: string, replayed?: string]> = {
  trajectories: ['', '.figure svg'],
  ablations: ['/ablations', '.figure svg'],
  responses: ['/responses?order=best', '.duel-excerpt'],
  inspector: ['/duels', '.duel-steps', '.figure svg'],
  personas: ['/personas', '.figure svg', '.duel-map[aria-busy=false]'],
  report: ['/report', '.figure svg'],
}

export async function dashboards(): Promise<Record<string, number | string>> {
  const folder = mkdtempSync(path.join(tmpdir(), 'persona-lab-'))
  const lab = openLab(path.join(folder, 'paper'))
  try {
    const { id } = storeRun(lab.db, methods)
    for (const user of range(40)) for (const task of range(7)) addUser(lab.db, task, user)

    const sample = await inBrowser(path.join(folder, 'sample'), async (app) =>
      timeScreens(app, (await app.call('samples.open', { id: 'duels' })).id),
    )
    const [idle, busy] = await inBrowser(lab.folder, async (app) => {
      const idle = await timeScreens(app, id)
      // A real run takes every core, and before each opening a new user joins the run on screen.
      const data = { bank: resourcePath('samples', 'sample-bank.json') }
      const run = await app.call('runs.start', {
        spec: { kind: 'duels', data, methods: ['id-tap', 'pohf'], seeds: range(1, 51) },
      })
      let user = 40
      const busy = await timeScreens(app, id, { beforeEach: () => addUser(lab.db, 0, user++) })
      const { status } = await app.call('runs.get', { id: run.id })
      if (status !== 'running') throw new Error(`The run that should load the machine is ${status}.`)
      return [idle, busy]
    })
    return Object.fromEntries(
      [...sample].flatMap(([name, milliseconds]) => [
        [`${name}, sample, ms`, milliseconds],
        [`${name}, paper size, times the sample`, idle.get(name)! / milliseconds],
        [`${name}, paper size during a run, times the sample`, busy.get(name)! / milliseconds],
      ]),
    )
  } finally {
    await lab.close()
    rmSync(folder, { recursive: true, force: true })
  }
}

/** The inspector with its explanation against the Responses screen, on the sample, which is an imported run. */
export async function inspector(): Promise<Record<string, number>> {
  const folder = mkdtempSync(path.join(tmpdir(), 'persona-lab-'))
  try {
    return await inBrowser(folder, async (app) => {
      const { id } = await app.call('samples.open', { id: 'duels' })
      // Straight to the inspector, before anything could be replayed ahead.
      const [, cold] = await timeScreen(app, id, screens.inspector)
      const times = await timeScreens(app, id, { names: ['inspector', 'personas', 'responses'] })
      return {
        'inspector with its replay, no process started yet, ms': cold,
        ...Object.fromEntries([...times].map(([name, milliseconds]) => [`${name}, ms`, milliseconds])),
        'inspector with its replay, times responses': times.get('inspector with its replay')! / times.get('responses')!,
      }
    })
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

/** As a run's process does it: 10 queries, 10 rounds, 3 seeds and a pool of 400, and then the cache. */
function addUser(db: Database, task: number, user: number) {
  const random = randomFor('dashboards', task, user)
  const answer = (rank: number) => {
    const first = 0.1 + random() / 10
    const byRound = range(10).map((round) => first + (random() * Math.sqrt(round)) / (30 + 10 * rank))
    return {
      rougeL: byRound[9],
      byRound,
      similarity: random(),
      winRate: Math.round(random()),
      modelMilliseconds: 9000 * random(),
    }
  }
  const given = methods.map((label, rank) => [label, range(3).map(() => range(10).map(() => answer(rank)))])
  storeUser(
    db,
    { dataset: `task ${task + 1}`, user: `user ${user + 1}`, personas: 400, dimensions: 384, rounds: 10 },
    Object.fromEntries(given),
  )
  refreshDuelCache(db, 'given')
}

async function inBrowser<Result>(lab: string, act: (app: App) => Promise<Result>) {
  const app = await openInBrowser(lab)
  try {
    return await act(app)
  } finally {
    await app.close()
  }
}

/** Medians. Each opening of a replay is of a trial that has not been replayed before. */
async function timeScreens(app: App, runId: string, { names = Object.keys(screens), beforeEach = () => {} } = {}) {
  const times = new Map<string, number>()
  const { users } = (await app.call('results.outline', { run: runId })).conditions[0].datasets[0]
  for (const name of names) {
    const [route, ...stages] = screens[name]
    const openings: number[][] = []
    for (const _ of range(repeats)) {
      beforeEach()
      const trial = stages.length > 1 ? `?${nextTrial(runId, users)}` : ''
      openings.push(await timeScreen(app, runId, [route + trial, ...stages]))
    }
    for (const stage of stages.keys()) {
      times.set(
        stage === 0 ? name : `${name} with its replay`,
        median(openings, (opening) => opening[stage])!,
      )
    }
  }
  return times
}

const trialsOpened = new Map<string, number>()

/** Goes through the three seeds of each user but the first, whose trial is replayed ahead. */
function nextTrial(runId: string, users: string[]) {
  const count = trialsOpened.get(runId) ?? 0
  trialsOpened.set(runId, count + 1)
  return new URLSearchParams({ user: users[1 + Math.floor(count / 3)], seed: String(1 + (count % 3)) })
}

/** From the list of runs in a page that has fetched no result yet, to the frame that shows each stage of the screen. */
async function timeScreen(app: App, runId: string, [route, ...stages]: (typeof screens)[string]) {
  await app.goto('/runs')
  await app.page.reload()
  await app.page.locator(`a[href$="/runs/${runId}"]`).first().waitFor()
  return app.page.evaluate(open, { route: `/runs/${runId}${route}`, stages })
}

async function open({ route, stages }: { route: string; stages: (string | undefined)[] }) {
  const start = performance.now()
  location.hash = route
  const times = []
  for (const selector of stages) {
    while (!document.querySelector(selector!)) {
      if (performance.now() - start > 60_000) throw new Error(`${route} did not open.`)
      await new Promise(requestAnimationFrame)
    }
    await new Promise((painted) => setTimeout(painted))
    times.push(performance.now() - start)
  }
  return times
}
