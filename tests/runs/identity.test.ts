import { cpSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { promptTemplates } from '../../src-main/foundation/prompts.ts'
import { runFor } from '../../src-main/runs/registry.ts'
import { reportOf } from '../../src-main/runs/report.ts'
import { getRun, updateRun } from '../../src-main/store/runs.ts'
import { cliJson, startCli } from '../support/cli.ts'
import { duelRows, liveSpec, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { likeServer, likeSpec, threeAssistants } from '../support/likebench.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'
import { nextView, passphrase, startEngine } from '../support/studies.ts'

/** A lab that 12a5507 left paused, and what that release then made of a copy of it. Its texts are a fake server's. */
function releasedLab() {
  const folder = scratchFolder()
  cpSync(path.join(import.meta.dirname, 'fixtures', 'paused-format-5'), folder, { recursive: true })
  const engine = startEngine(folder)
  onTestFinished(() => engine.lab.close())
  return { ...engine, expected: JSON.parse(readFileSync(path.join(folder, 'expected.json'), 'utf8')) }
}

function editPrompt(folder: string, name: string, text: string) {
  const templates = promptTemplates(folder)
  const before = templates[name]
  templates[name] = text
  onTestFinished(() => void (before === undefined ? delete templates[name] : (templates[name] = before)))
}

async function paused(spec: object, after = 12) {
  const server = await useFakeServer()
  const lab = scratchLab()
  server.inject('stop', { after })
  const run = await runSpec(lab, spec)
  expect(run.status).toBe('paused')
  await server.heal()
  return { server, lab, run }
}

test.each(['duels', 'likebench'])("a %s run that the release paused ends with the release's numbers", async (kind) => {
  await useFakeServer()
  const { lab, expected } = releasedLab()
  const { spec, id, liveCalls, tidy } = expected.runs[kind]
  const run = await runSpec(lab, spec)
  expect(run).toMatchObject({ id, status: 'finished', sitting: { liveCalls } })
  expect(reportOf(lab.db, run).tidy).toMatchObject(tidy)
})

test('a participant whom the release left half-way gets the pairs that it would have shown', async () => {
  await useFakeServer()
  const { call, expected } = releasedLab()
  const { id: study, code, pairs } = expected.study
  await call('studies.unlock', { study, passphrase })
  await call('studies.seat', { study, code })
  const shown = []
  for (let view = await nextView(call); view.stage === 'pair'; view = await nextView(call)) {
    shown.push([view.left, view.right])
    await call('participant.choose', { query: view.query, round: view.round, choice: 'left', milliseconds: 1234 })
  }
  expect(shown).toEqual(pairs)
  expect((await nextView(call)).stage).toBe('done')
})

test('a paused run goes on with its own prompts, and once finished it makes way for a run with the new ones', async () => {
  const spec = liveSpec({ feedback: { judge: 'model' }, models: fakeModels })
  const { server, lab, run } = await paused(spec)
  editPrompt('judge', 'closer', 'EDITED {{reference}} {{first}} {{second}}')
  editPrompt('responses', 'unused', 'A prompt that came with an upgrade.')
  expect(await runSpec(lab, spec)).toMatchObject({ id: run.id, status: 'finished' })
  expect(server.requests.filter(({ text }) => text.includes('EDITED'))).toEqual([])

  const next = await runSpec(lab, spec)
  expect(next.id).not.toBe(run.id)
  expect(next.manifest.warnings[0]).toContain('the prompt "judge/closer" has changed')
  expect(server.requests.some(({ text }) => text.includes('EDITED'))).toBe(true)
})

test('a prompt that a finished run does not use makes no new run', async () => {
  await useFakeServer()
  const lab = scratchLab()
  const run = await runSpec(lab, liveSpec())
  editPrompt('judge', 'closer', 'EDITED')
  expect((await runSpec(lab, liveSpec())).id).toBe(run.id)
})

test('a paused run is found after a default has changed, and keeps the old value', async () => {
  const { lab, run } = await paused(liveSpec())
  updateRun(lab.db, run.id, { spec: { ...run.spec, contextTokens: 4000 } })
  const found = await runFor(lab, liveSpec())
  expect(found).toMatchObject({ id: run.id, spec: { contextTokens: 4000 } })
})

test('a changed model makes a new run that says why, and leaves the paused one as it was', async () => {
  const { server, lab, run } = await paused(liveSpec())
  server.settings.digest = 'second'
  const next = await runSpec(lab, liveSpec())
  expect(next).toMatchObject({ status: 'finished' })
  expect(next.manifest.warnings[0]).toMatch(new RegExp(`the model "fake-\\w+" has changed.* run ${run.id}`))
  expect(getRun(lab.db, run.id).status).toBe('paused')
})

test.each([
  ['duels', 'text', liveSpec({ feedback: { judge: 'model' }, models: fakeModels, judgeCheckPairs: 1 })],
  ['duels', 'probabilities', liveSpec({ feedback: { judge: 'model' }, models: fakeModels, judgeCheckPairs: 1 })],
  ...['text', 'probabilities'].map((judging): [string, string, object] => [
    'likebench',
    judging,
    likeSpec({
      cohort: { profiles: 1 },
      sessions: 2,
      judgeCheckPairs: 1,
      assistants: [...threeAssistants, ...['informed', 'contrary'].map((mode) => ({ model: 'first-model', mode }))],
    }),
  ]),
])('the manifest of a %s run judged by %s lists every prompt that it uses', async (_, judging, spec) => {
  const server = await useFakeServer({ models: [...likeServer.models, ...Object.values(fakeModels)] })
  const lab = scratchLab()
  const { manifest } = await runFor(lab, { ...spec, judging })
  for (const folder of ['judge', 'likebench', 'personas', 'responses', 'studies'])
    for (const name of Object.keys(promptTemplates(folder)))
      if (!(`${folder}/${name}` in manifest.prompts)) editPrompt(folder, name, `UNLISTED-${folder}/${name}`)
  expect((await runSpec(lab, { ...spec, judging })).status).toBe('finished')
  expect([...new Set(server.requests.flatMap(({ text }) => text.match(/UNLISTED-\S+/g) ?? []))]).toEqual([])
})

test('a paused run that moves with its calls goes on in another lab and asks nothing twice', async () => {
  const { server, lab, run } = await paused(liveSpec(), 20)
  const answered = server.requests.splice(0).filter(({ fault }) => !fault)
  const elsewhere = scratchLab()
  const file = path.join(scratchFolder(), 'moved.plrun')
  await cliJson(['export', run.id, '--with-calls', '--out', file, '--lab', lab.folder])
  const { stdout } = await startCli(['import', file, '--lab', elsewhere.folder]).done
  expect(stdout).toContain('To go on with it')

  const moved = await cliJson(['run', writeJson(scratchFolder(), 'spec.json', liveSpec()), '--lab', elsewhere.folder])
  expect(stdout).toContain(moved.run)
  const asked = server.requests.splice(0).map(({ body }) => JSON.stringify(body))
  const stored = new Set(lab.db.prepare("SELECT request FROM calls WHERE kind = 'generate'").pluck().all())
  expect(stored.size).toBeGreaterThan(answered.length / 2)
  expect(asked.filter((body) => stored.has(body))).toEqual([])

  const atHome = await runSpec(lab, liveSpec())
  expect(asked).toHaveLength(atHome.sitting.liveCalls)
  expect(duelRows(elsewhere.db, moved.run)).toEqual(duelRows(lab.db, run.id))
})
