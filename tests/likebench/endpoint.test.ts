import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, test, vi } from 'vitest'
import { facets } from '../../src-main/experiments/likebench/cohort/taxonomy.ts'
import { likebenchReport, likebenchSummary } from '../../src-main/experiments/likebench/report.ts'
import { readTranscript } from '../../src-main/experiments/likebench/transcripts.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { writeServerList } from '../../src-main/models/server-list.ts'
import { planSpec } from '../../src-main/runs/plan.ts'
import { currentRuns } from '../../src-main/runs/registry.ts'
import { parseSpec, withAbsolutePaths } from '../../src-main/runs/spec.ts'
import { exportRun } from '../../src-main/runs/transfer.ts'
import { startCli } from '../support/cli.ts'
import { runSpec, writeJson } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { discreet, likeServer, likeSpec, secretCohort } from '../support/likebench.ts'
import { killAll, processesMarked } from '../support/processes.ts'
import { useRememberingAssistant } from '../support/remembering-assistant.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

const key = 'sk-made-up-for-this-test'
const whole = '1.1 1.2 2.1 2.2 0.0'

async function setUp(entry: object = {}, changes: object = {}) {
  const models = await useFakeServer({ ...likeServer, reply: discreet(4, 'SECRET reason') })
  const assistant = await useRememberingAssistant(key)
  vi.stubEnv('AGENT_KEY', key)
  const own = { endpoint: assistant.url, model: 'agent', apiKeyVariable: 'AGENT_KEY', ...entry }
  const spec = likeSpec({ cohort: { profiles: 1 }, sessions: 2, assistants: [own], ...changes })
  return { models, assistant, spec, lab: scratchLab() }
}

const repliesOf = (transcript: ReturnType<typeof readTranscript>) =>
  transcript.sessions.flatMap(({ turns }) => turns.map(({ reply }) => reply))

test('after a kill the interrupted conversation starts again under a new id, and none gets a turn twice', async () => {
  const changes = { cohort: { file: secretCohort() }, seeds: [1, 2] }
  const { models, assistant, spec, lab } = await setUp({ history: 'none', label: 'agent' }, changes)
  // The assistant has taken in the second conversation's third turn, and its reply never arrives.
  assistant.settings.intercept = () => assistant.received.length === 8 && (killAll(processesMarked(lab.folder)), true)
  const args = ['run', writeJson(scratchFolder(), 'spec.json', spec), '--lab', lab.folder]
  expect((await startCli(args, { TEST_MARK: lab.folder }).done).status).toBeNull()
  await vi.waitFor(() => expect(currentRuns(lab)[0].status).toBe('paused'), { timeout: 30_000 })
  const [killed] = currentRuns(lab)
  const plan = await planSpec(lab, spec, { pilot: false })
  expect(plan.workload.find(({ purpose }) => purpose === 'message')).toMatchObject({ calls: 8, stored: 4 })
  expect(plan.warnings.join()).toContain('leaves out the time of "agent", which gets 10 requests')

  const run = await runSpec(lab, spec)
  expect(run).toMatchObject({ id: killed.id, status: 'finished' })
  expect(assistant.momentsById()).toEqual([whole, '1.1 1.2 2.1', whole])
  for (const seed of [1, 2]) {
    const transcript = readTranscript(lab.db, run.id, 'agent', 'SECRET-id', seed)
    expect(repliesOf(transcript)).toEqual([0, 1, 2, 3].map((count) => `I remember ${count}.`))
    expect(transcript.memory!.facts).toHaveLength(4)
  }
  expect(readTranscript(lab.db, run.id, 'agent', 'SECRET-id', 2).sessions[0].turns[0].trace.conversation).toBe(
    assistant.received.at(-1)!.body.user,
  )

  const seen = JSON.stringify(assistant.received)
  const hidden = models.requests.map(({ text }) => text).join()
  const behaviors = facets.flatMap(({ levels }) => levels).filter((level) => hidden.includes(level))
  expect(hidden).toMatch(/SECRET summary[^]*SECRET agenda/)
  expect(behaviors).toHaveLength(35)
  expect(seen).not.toMatch(/secret|score/i)
  expect(behaviors.filter((behavior) => seen.includes(behavior))).toEqual([])
  expect(assistant.received.map(({ body }) => body.messages.length)).toEqual(Array(13).fill(1))
})

test.each([
  ['all', [1, 3, 5, 7, 9]],
  ['session', [1, 3, 1, 3, 5]],
])('history: %s sends that much of what was said, as it was sent', async (history, lengths) => {
  const parameters = { max_tokens: null, top_p: 0.5 }
  const { assistant, spec, lab } = await setUp({ history, system: 'Be kind.', parameters })
  await runSpec(lab, spec)
  const bodies = assistant.received.map(({ body }) => body)
  expect(bodies.map(({ messages }) => messages.length - 1)).toEqual(lengths)
  expect(bodies[3].messages.slice(0, -2)).toEqual(bodies[2].messages)
  expect(bodies[2].messages.at(-1).content).toMatch(/^\[Session 2 begins/)
  expect(bodies[0]).toMatchObject({
    model: 'agent',
    top_p: 0.5,
    messages: [{ role: 'system', content: 'Be kind.' }, {}],
  })
  expect(bodies[0]).not.toHaveProperty('max_tokens')
})

test('parameters are sent as written and decide the run, whatever they are called, and facts may come as a bare list', async () => {
  const parameters = { bank: 'first', metadata: { module: 'memory' } }
  const { assistant, spec, lab } = await setUp({ parameters }, { sessions: 1, turns: 1 })
  const content = JSON.stringify(['Keeps bees.', { fact: 'Is patient.', kind: 'Implicit' }])
  assistant.settings.intercept = ({ moment }, response) =>
    moment === '0.0' && Boolean(response.end(JSON.stringify({ choices: [{ message: { content } }] })))
  const run = await runSpec(lab, withAbsolutePaths(spec, lab.folder))
  expect(assistant.received[0].body).toMatchObject(parameters)
  expect(readTranscript(lab.db, run.id, 'agent', 'p01').memory!.facts).toMatchObject([
    { fact: 'Keeps bees.', kind: 'explicit' },
    { fact: 'Is patient.', kind: 'implicit' },
  ])
  const assistants = [{ ...spec.assistants[0], parameters: { ...parameters, bank: 'second' } }]
  expect((await runSpec(lab, { ...spec, assistants })).id).not.toBe(run.id)
})

test('a lost request starts the conversation again, a 429 is waited out, and a refused turn is counted', async () => {
  const { assistant, spec, lab } = await setUp()
  assistant.settings.intercept = (_, response) => {
    const fault = {
      2: () => response.destroy(),
      3: () => response.writeHead(429).end(),
      5: () => response.writeHead(500).end(`${'.'.repeat(485)}${key}`),
      6: () => response.end(JSON.stringify({ choices: [{ message: { content: `<think>Hm.</think>It is ${key}` } }] })),
    }[assistant.received.length]
    return Boolean(fault?.())
  }
  const run = await runSpec(lab, spec)
  expect(assistant.momentsById()).toEqual(['1.1 1.2', `1.1 ${whole}`])
  const transcript = readTranscript(lab.db, run.id, 'agent', 'p01')
  expect(repliesOf(transcript)).toEqual([expect.any(String), null, 'It is [key]', expect.any(String)])
  expect(likebenchSummary(lab.db, run).assistants[0].incidents).toMatchObject([{ step: 'reply', kind: 'refused' }])

  const file = path.join(scratchFolder(), 'run.plrun')
  await exportRun(lab, run.id, file, { withCalls: true })
  const stored = readdirSync(lab.folder).filter((name) => name.startsWith('lab.db'))
  const texts = [
    gunzipSync(readFileSync(file)).toString(),
    JSON.stringify(likebenchReport(lab.db, run)),
    stored.map((name) => readFileSync(path.join(lab.folder, name), 'latin1')).join(),
  ]
  for (const text of texts) {
    expect(text).toContain('AGENT_KEY')
    expect(text).not.toContain(key.slice(0, 10))
  }
})

test('an endpoint that stays down pauses the run, and a wrong or missing key is bad input', async () => {
  const { models, assistant, spec, lab } = await setUp()
  vi.stubEnv('AGENT_KEY', '')
  expect((await planSpec(lab, spec, { pilot: false })).warnings.join()).toContain('comes from AGENT_KEY')
  expect((await runSpec(lab, spec)).attempt).toMatchObject({
    badInput: true,
    cause: expect.stringContaining('Set that'),
  })
  expect(models.requests).toEqual([])

  vi.stubEnv('AGENT_KEY', 'another-key')
  const { attempt } = await runSpec(lab, spec)
  expect(attempt).toMatchObject({ badInput: true, cause: expect.stringMatching(/Bearer \[key\].*key in AGENT_KEY/) })

  vi.stubEnv('AGENT_KEY', key)
  assistant.settings.intercept = (_, response) => Boolean(response.writeHead(503).end())
  expect(await runSpec(lab, spec)).toMatchObject({ status: 'paused', cause: expect.stringContaining('status 503') })
  expect(assistant.momentsById()).toEqual(Array(5).fill('1.1'))
})

test('a reply that comes as a list of parts is the text of its text parts', async () => {
  const { url, settings } = await useRememberingAssistant()
  const content = [
    { type: 'reasoning', text: 'Hmm.' },
    { type: 'text', text: 'Good ' },
    { type: 'image_url' },
    { type: 'text', text: 'morning.' },
  ]
  settings.intercept = (_, response) => Boolean(response.end(JSON.stringify({ choices: [{ message: { content } }] })))
  const endpoint = openGateway(scratchLab()).endpoint({ endpoint: url })
  const reply = await endpoint.chat({ model: 'agent', messages: [{ role: 'user', content: 'Hello' }] }, {})
  expect(reply).toEqual({ status: 'ok', value: { text: 'Good morning.', finish: 'stop' } })
})

// Opening an endpoint sends nothing, so no request goes to this address.
test('an endpoint on another machine must be listed', () => {
  const lab = scratchLab()
  const open = () => openGateway(lab).endpoint({ endpoint: 'https://agent.invalid/v1' })
  expect(open).toThrow(/list it under "endpoints"/)
  writeServerList(lab.folder, { localOllama: true, servers: [], endpoints: ['https://agent.invalid:8443'] })
  expect(open).toThrow(/another machine/)
  writeServerList(lab.folder, { localOllama: true, servers: [], endpoints: ['https://agent.invalid'] })
  expect(open).not.toThrow()
})

test.each([
  [{ endpoint: 'http://me:password@127.0.0.1:8000/v1' }, /no password/],
  [{ endpoint: 'http://127.0.0.1:8000/v1?key=password' }, /no query/],
  [{ apiKeyVariable: 'sk-password' }, /not the key/],
  [{ parameters: { stream: true } }, /sets "model"/],
])('%j is refused', (entry, message) => {
  const assistants = [{ endpoint: 'http://127.0.0.1:8000/v1', model: 'agent', ...entry }]
  expect(() => parseSpec(likeSpec({ assistants }), 'The spec')).toThrow(message)
})
