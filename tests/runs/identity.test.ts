import { cpSync, readFileSync } from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { likebenchSpec } from '../../src-main/experiments/likebench/spec.ts'
import { promptTemplates } from '../../src-main/foundation/prompts.ts'
import { runFor } from '../../src-main/runs/registry.ts'
import { reportOf } from '../../src-main/runs/report.ts'
import { getRun, updateRun } from '../../src-main/store/runs.ts'
import { cliJson, startCli } from '../support/cli.ts'
import { dataFixture, duelRows, liveSpec, runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { likeServer, likeSpec, threeAssistants } from '../support/likebench.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'
import { nextView, passphrase, startEngine } from '../support/studies.ts'

/** A lab that 12a5507 left paused, and what that release then made of a copy of it. Its texts are a fake server's. */
function releasedLab(sql = '') {
  const folder = scratchFolder()
  cpSync(path.join(import.meta.dirname, 'fixtures', 'paused-format-5'), folder, { recursive: true })
  new Sqlite(path.join(folder, 'lab.db')).exec(sql).close()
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
  expect(run).toMatchObject({ id, status: 'finished', attempt: { liveCalls } })
  expect(reportOf(lab.db, run).tidy).toMatchObject(tidy)
})

test('reasoning that the release stored as a response is warned of, and enters no new run', async () => {
  await useFakeServer()
  const { lab, expected } = releasedLab(`
    UPDATE responses SET text = '<think>Hm.</think>' || text;
    INSERT INTO run_trials SELECT runs.id, '', 'notices', 'first', method, seed, trials.id FROM runs, trials WHERE kind = 'duels'`)
  const { spec, id, tidy } = expected.runs.duels
  expect(getRun(lab.db, id).manifest.warnings).toContainEqual(expect.stringContaining("a model's reasoning"))
  const fresh = await runFor(lab, spec, { fresh: true })
  expect(await runSpec(lab, spec)).toMatchObject({ id: fresh.id, status: 'finished' })
  expect(reportOf(lab.db, getRun(lab.db, fresh.id)).tidy).toMatchObject(tidy.map((row) => ({ ...row, run: fresh.id })))
  const shown =
    'SELECT text FROM run_trials JOIN trials ON id = trial_id JOIN queries USING (subject_id) JOIN responses USING (response_set)'
  expect(lab.db.prepare(`${shown} WHERE run_id = ?`).pluck().all(fresh.id).join()).not.toContain('think>')
})

test('a run of a file that the release misread makes way for a new one, which says why', async () => {
  const lab = scratchLab()
  const spec = liveSpec({ data: { file: dataFixture('cases/instruction-and-input.json') } })
  const { id, manifest } = await runFor(lab, spec)
  const data = manifest.data.map((entry) => ({ ...entry, reading: undefined, revised: undefined }))
  updateRun(lab.db, id, { manifest: { ...manifest, data } })
  expect((await runFor(lab, spec)).manifest.warnings[0]).toMatch(/reads its data .* differently/)
})

test('a re-scoring spec as the release stored it means what its file means today', () => {
  const written = { kind: 'likebench', rescore: 'abc', seed: 3 }
  const { judging: _, inherit, ...rest } = likebenchSpec.parse(written)
  const released = { ...rest, inherit: inherit!.filter((key) => key !== 'judging') }
  expect(likebenchSpec.parse(released)).toEqual(likebenchSpec.parse(written))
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
  expect(asked).toHaveLength(atHome.attempt.liveCalls)
  expect(duelRows(elsewhere.db, moved.run)).toEqual(duelRows(lab.db, run.id))
})
