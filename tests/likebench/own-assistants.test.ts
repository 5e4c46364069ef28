import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { likebenchReport, likebenchSummary } from '../../src-main/experiments/likebench/report.ts'
import { readTranscript } from '../../src-main/experiments/likebench/transcripts.ts'
import { packageFolder } from '../../src-main/foundation/locations.ts'
import { readSpecFile } from '../../src-main/runs/spec.ts'
import { exportRun, importRun } from '../../src-main/runs/transfer.ts'
import { runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import type { FakeChat } from '../support/fake-server.ts'
import { discreet, likeServer, likeSpec, saying, secretCohort, stepOf } from '../support/likebench.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

function moduleOf(code: string, file = path.join(scratchFolder(), 'agent.mjs')) {
  writeFileSync(file, `export default { name: 'mine', create(context) { ${code} } }`)
  return file
}

const turnsOf = (transcript: ReturnType<typeof readTranscript>) => transcript.sessions.flatMap(({ turns }) => turns)

/** A simulated user who says these in turn, to each assistant anew. */
const scripted = (script: string[]) => (chat: FakeChat) => {
  if (stepOf(chat) !== 'message') return stepOf(chat) === 'text' ? 'Fine.' : undefined
  return saying(script[chat.text.match(/\nAssistant: /g)?.length ?? 0])
}

test('the example keeps notes over sessions, and is compared with the retrieval baseline', async () => {
  const script = ['I keep bees. Do you?', 'Nice weather.', 'What is honey?', 'Bye.']
  const server = await useFakeServer({ models: [...likeServer.models, 'qwen3.5:4b'], reply: scripted(script) })
  const example = await readSpecFile(path.join(packageFolder, 'examples', 'assistant.yaml'))
  const assistants = example.assistants.map((entry) => (entry.url ? { ...entry, url: `${server.url}/v1` } : entry))
  const lab = scratchLab()
  const run = await runSpec(lab, { ...example, ...likeSpec({ assistants, sessions: 2, cohort: { profiles: 1 } }) })
  const own = server.requests.filter(({ path: route }) => route.startsWith('/v1/'))
  expect(own[2].messages.map(({ content }) => content)).toEqual([
    expect.stringMatching(/said:\nI keep bees.$/),
    script[2],
  ])
  expect(readTranscript(lab.db, run.id, 'notebook', 'p01').memory!.facts).toMatchObject([{ fact: 'I keep bees.' }])
  expect(likebenchSummary(lab.db, run).comparisons[0]).toMatchObject({
    label: 'notebook',
    against: 'qwen3.5:4b + retrieval',
    difference: { n: 1 },
  })
})

test('a module gets an id and the messages alone, starts again after a pause, and is part of the run', async () => {
  const stop = new AbortController()
  const user = discreet(3, 'SECRET reason')
  const server = await useFakeServer({
    ...likeServer,
    reply: (chat) => (server.requests.length === 3 && stop.abort('pause'), user(chat)),
  })
  const module = moduleOf(
    'const got = [context]; return { reply(turn) { got.push(turn); return JSON.stringify(got) } }',
  )
  const spec = likeSpec({ cohort: { file: secretCohort() }, sessions: 2, assistants: [{ module }] })
  const lab = scratchLab()
  const paused = await runSpec(lab, spec, stop.signal)
  const lastOf = (db = lab.db, id = paused.id) =>
    JSON.parse(turnsOf(readTranscript(db, id, 'mine', 'SECRET-id')).at(-1)!.reply!)
  const before = lastOf()
  expect(before).toHaveLength(3)

  const run = await runSpec(lab, spec)
  expect(lastOf()).toEqual([
    { conversation: expect.not.stringContaining(before[0].conversation) },
    ...[1, 2].flatMap((session) =>
      [1, 2].map((turn) => ({ session, turn, message: expect.stringMatching(/^hello \d+$/) })),
    ),
  ])
  const { assistants, warnings } = likebenchSummary(lab.db, run)
  expect(assistants[0]).toMatchObject({
    model: 'agent.mjs',
    likability: { mean: 3 },
    memory: { all: { accuracy: { n: 0 } } },
  })
  expect(warnings.join()).not.toContain('memory list')
  expect(likebenchReport(lab.db, run).provenance).toContain(`agent.mjs (${run.manifest.files![0].hash.slice(0, 8)})`)

  moduleOf("return { reply: () => 'Edited.' }", module)
  expect((await runSpec(lab, spec)).manifest.warnings.join()).toContain('its assistant (agent.mjs) has changed')

  const [file, other] = [path.join(scratchFolder(), 'run.plrun'), scratchLab()]
  await exportRun(lab, run.id, file)
  expect(gunzipSync(readFileSync(file)).toString()).not.toContain(path.dirname(module))
  rmSync(module)
  const imported = await importRun(other, file)
  expect(likebenchReport(other.db, imported).tables).toEqual(likebenchReport(lab.db, run).tables)
  const { models, judgeCheckPairs } = spec
  const again = await runSpec(other, { kind: 'likebench', rescore: imported.id, models, judgeCheckPairs })
  expect(lastOf(other.db, again.id)).toEqual(lastOf())
})

test("a module's throw, wrong value and hang are counted failures that name its file", async () => {
  await useFakeServer(likeServer)
  const module = moduleOf(`return {
    reply({ turn }) { if (turn === 2) throw new Error('no luck'); while (turn === 4); return turn === 3 ? 7 : 'Fine.' },
  }`)
  const lab = scratchLab()
  const assistants = [{ module, label: 'frail', timeoutSeconds: 2 }]
  const run = await runSpec(lab, likeSpec({ cohort: { profiles: 1 }, sessions: 1, turns: 4, assistants }))
  expect(turnsOf(readTranscript(lab.db, run.id, 'frail', 'p01')).map(({ incidents }) => incidents.join())).toEqual([
    '',
    expect.stringContaining('agent.mjs: reply threw Error: no luck'),
    expect.stringContaining('agent.mjs: reply gave 7, not a text'),
    expect.stringContaining('agent.mjs: reply did not finish in 2 s'),
  ])
  const summary = likebenchSummary(lab.db, run)
  expect(summary.assistants[0].turns).toMatchObject({ unanswered: 3 })
  expect(summary.warnings.join()).toContain('agent.mjs failed in 3 calls')
})

test('the retrieval assistant reads its session and the nearest earlier message, and a plain one only its history', async () => {
  const script = [
    'My bees swarmed in spring.',
    'The tax form is late.',
    'Will bees swarm again in spring?',
    'Which tax form?',
  ]
  const server = await useFakeServer({ ...likeServer, reply: scripted(script) })
  const assistants = [
    { model: 'first-model', mode: 'retrieval', memories: 1, label: 'retrieval' },
    { model: 'second-model', history: 'none' },
  ]
  const lab = scratchLab()
  const run = await runSpec(lab, likeSpec({ cohort: { profiles: 1 }, sessions: 2, assistants }))
  const seenBy = (name: string) =>
    server.requests
      .filter(({ model }) => model === name)
      .map(({ text }) => [...script.keys()].filter((at) => text.includes(script[at])).join(''))
  expect(seenBy('first-model')).toEqual(['0', '01', '02', '123', '0123'])
  expect(seenBy('second-model')).toEqual(['0', '1', '2', '3', ''])
  expect(turnsOf(readTranscript(lab.db, run.id, 'retrieval', 'p01'))[3].trace.memories).toEqual([
    { session: 1, message: script[1] },
  ])
})
