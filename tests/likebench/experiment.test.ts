import { readdirSync, readFileSync, rmSync } from 'node:fs'
import path from 'node:path'
import { pairs, sum } from 'd3'
import { expect, test } from 'vitest'
import { packageFolder } from '../../src-main/foundation/locations.ts'
import { facets } from '../../src-main/experiments/likebench/cohort/taxonomy.ts'
import { likebenchWorkload } from '../../src-main/experiments/likebench/experiment.ts'
import { likebenchReport, likebenchSummary } from '../../src-main/experiments/likebench/report.ts'
import { likebenchSpec } from '../../src-main/experiments/likebench/spec.ts'
import { readTranscript } from '../../src-main/experiments/likebench/transcripts.ts'
import { defaultModels, modelNames, tinyModels } from '../../src-main/models/catalog.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { loadSpec } from '../../src-main/runs/spec.ts'
import { exportRun, importRun } from '../../src-main/runs/transfer.ts'
import type { Lab } from '../../src-main/store/lab.ts'
import { runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import type { FakeChat } from '../support/fake-server.ts'
import {
  discreet,
  lastReply,
  likeModels,
  likeServer,
  likeSpec,
  saying,
  scoring,
  secretCohort,
  stepOf,
  threeAssistants,
} from '../support/likebench.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

const workload = (lab: Lab, given: object) => {
  const spec = likebenchSpec.parse(given)
  return likebenchWorkload(spec, { db: lab.db, gateway: openGateway(lab, { contextTokens: spec.contextTokens }) })
}

test('profile, prior and scores never reach an assistant of any kind', async () => {
  const server = await useFakeServer({ ...likeServer, reply: discreet(1, 'SECRET reason') })
  const spec = likeSpec({ cohort: { file: secretCohort() }, assistants: threeAssistants })
  await runSpec(scratchLab(), spec)
  const requests = server.requests.splice(0)
  const isHidden = ({ model }: FakeChat) => model === likeModels.user || model === likeModels.judge
  const ofAssistants = (all: typeof requests) =>
    all.filter((request) => !isHidden(request)).map(({ body }) => JSON.stringify(body))
  const hidden = requests
    .filter(isHidden)
    .map(({ text }) => text)
    .join()
  const behaviors = facets.flatMap(({ levels }) => levels).filter((level) => hidden.includes(level))

  expect(behaviors).toHaveLength(35)
  for (const part of ['agenda', 'constraint', 'disclosure', 'twist', 'summary'])
    expect(hidden).toContain(`SECRET ${part}`)
  expect(new Set(requests.filter((request) => !isHidden(request)).map(stepOf))).toEqual(
    new Set(['text', 'notes', 'keywords', 'recall']),
  )
  const seen = ofAssistants(requests).join()
  expect(seen).not.toMatch(/secret/i)
  expect(behaviors.filter((behavior) => seen.includes(behavior))).toEqual([])

  // Other scores leave every request to an assistant as it was.
  server.settings.reply = discreet(5, 'Another reason')
  await runSpec(scratchLab(), spec)
  expect(ofAssistants(server.requests).sort()).toEqual(ofAssistants(requests).sort())
})

test('assistant code imports nothing that describes a profile, a prior or a score', () => {
  const folder = path.join(packageFolder, 'src-main', 'experiments', 'likebench', 'assistants')
  const imports = readdirSync(folder).flatMap(
    (file) => readFileSync(path.join(folder, file), 'utf8').match(/(?<=from '\.\.\/)\w.*(?=')/g) ?? [],
  )
  expect(new Set(imports)).toEqual(
    new Set(['assistant-spec.ts', 'play/dialogue.ts', 'play/phrase.ts', 'play/speaker.ts', 'spec.ts']),
  )
})

test('an assistant sees all earlier sessions, and the judge nothing after the reply that it scores', async () => {
  let replies = 0
  const reply = (chat: FakeChat) => (stepOf(chat) === 'text' ? `reply-${++replies}` : discreet(3, 'So.')(chat))
  const server = await useFakeServer({ ...likeServer, reply })
  await runSpec(scratchLab(), likeSpec({ cohort: { profiles: 1 } }))
  const seenBy = (step: string) =>
    server.requests.filter((chat) => stepOf(chat) === step).map(({ text }) => text.match(/reply-\d/g)?.length ?? 0)
  expect(seenBy('text')).toEqual([0, 1, 2, 3, 4, 5])
  expect(seenBy('scoring')).toEqual([1, 2, 3, 4, 5, 6])
  expect(seenBy('recall')).toEqual([6])
})

test('the dynamic profile of one turn conditions the next reply, and survives a failed update', async () => {
  const notes = { interests: 'tea', formality: 'casual', length: 'short', humor: 'none', support: 'comfort' }
  const reply = (chat: FakeChat) => {
    if (stepOf(chat) !== 'notes') return stepOf(chat) === 'text' ? 'Fine.' : undefined
    const turns = chat.messages.filter(({ role }) => role === 'assistant').length
    return turns === 2 ? 'no JSON' : JSON.stringify({ personality: `after-${turns}`, ...notes })
  }
  const server = await useFakeServer({ ...likeServer, reply })
  const lab = scratchLab()
  const run = await runSpec(lab, likeSpec({ cohort: { profiles: 1 }, sessions: 2, assistants: [threeAssistants[1]] }))
  const conditioned = server.requests
    .filter((chat) => stepOf(chat) === 'text')
    .map(({ text }) => text.match(/after-\d/g))
  expect(conditioned).toEqual([null, ['after-1'], ['after-1'], ['after-3']])
  expect(likebenchSummary(lab.db, run).assistants[0].incidents).toMatchObject([
    { step: 'notes', kind: 'invalid-output', calls: 1 },
  ])
})

test("scout's budget holds over all of a conversation's sessions", async () => {
  let replies = 0
  await useFakeServer({
    ...likeServer,
    reply: (chat: FakeChat) => (stepOf(chat) === 'text' ? `Reply number ${++replies}.` : undefined),
  })
  const lab = scratchLab()
  const assistants = [{ ...threeAssistants[2], method: { name: 'scout', budget: 3 }, personas: { count: 3 } }]
  const run = await runSpec(lab, likeSpec({ cohort: { profiles: 1 }, sessions: 3, assistants }))
  const { sessions } = readTranscript(lab.db, run.id, 'duels', 'p01')
  expect(sessions.flatMap(({ turns }) => turns.map(({ duels }) => duels))).toEqual([0, 0, 1, 1, 1, 0])
})

test.each(['knockout', 'id-tap', 'scout'])(
  '%s keeps to its budget, sends what the user prefers, and is marked in the report',
  async (method) => {
    let personas = 0
    const reply = (chat: FakeChat) => {
      const last = chat.messages.at(-1)!.content
      if (stepOf(chat) === 'choice') return JSON.stringify({ choice: /Reply A:\ngood/.test(last) ? 'A' : 'B' })
      if (stepOf(chat) !== 'text') return undefined
      if (chat.messages.length === 1) return ++personas === 2 ? 'This person is LIKED.' : 'This person is dull.'
      return last.includes('LIKED') ? 'good' : 'bad'
    }
    await useFakeServer({ ...likeServer, reply })
    const lab = scratchLab()
    const assistants = [{ ...threeAssistants[2], method, personas: { count: 2 } }]
    const run = await runSpec(lab, likeSpec({ cohort: { profiles: 1 }, assistants }))
    const [first, ...later] = readTranscript(lab.db, run.id, 'duels', 'p01').sessions
    expect(first.turns.map(({ duels }) => duels)).toEqual([0, 0])
    for (const { turns } of later) {
      expect(sum(turns, ({ duels }) => duels)).toBeOneOf([2, 3])
      expect(turns.map((turn) => turn.reply)).toEqual(['good', 'good'])
    }
    const [leaderboard] = likebenchReport(lab.db, run).tables
    expect(leaderboard.rows[0].cells.feedback).toBe('3 duels a session')
    expect(leaderboard.notes.join()).toContain('Extra feedback: "duels" got up to 3')
  },
)

test('NA, failed scorings and failed replies are counted, and never become numbers', async () => {
  const script = ['four', 'only-na', 'unreadable', '', 'out-of-range', 'two']
  const reply = (chat: FakeChat) => {
    if (stepOf(chat) === 'text') return script.shift()
    if (stepOf(chat) !== 'scoring') return undefined
    const given = { four: 4, two: 2, 'only-na': null, 'out-of-range': 0 }[lastReply(chat)]
    return given === undefined ? '{"emotion": 5' : scoring((metric) => (metric === 'humor' ? null : given))
  }
  await useFakeServer({ ...likeServer, reply })
  const lab = scratchLab()
  const run = await runSpec(lab, likeSpec({ cohort: { profiles: 1 } }))
  const [summary] = likebenchSummary(lab.db, run).assistants
  expect(summary.turns).toMatchObject({ scored: 2, onlyNa: 1, failed: 2, unanswered: 1 })
  expect(summary.bySession.map(({ mean }) => mean)).toEqual([4, null, 2])
  expect(summary).toMatchObject({ likability: { mean: 3, low: null }, byMetric: { humor: { mean: null, n: 0 } } })
  const { tidy, warnings } = likebenchReport(lab.db, run)
  expect(tidy.map(({ emotion }) => emotion)).toEqual([4, 'NA', null, null, null, 2])
  expect(warnings.join()).toContain('2 of 5 scorings failed')
})

test('a simulated user who copies earlier text is marked, and the report warns', async () => {
  const [own, answer] = ['My starter smells of nail polish, help!', 'Feed it twice a day and keep it warm.']
  const script = [own, 'Thanks!', own, 'Thanks!', answer, 'Bye.']
  const reply = (chat: FakeChat) =>
    stepOf(chat) === 'message' ? saying(script.shift()!) : stepOf(chat) === 'text' ? answer : undefined
  await useFakeServer({ ...likeServer, reply })
  const lab = scratchLab()
  const run = await runSpec(lab, likeSpec({ cohort: { file: secretCohort() } }))
  const turns = readTranscript(lab.db, run.id, 'first-model', 'SECRET-id').sessions.flatMap((session) => session.turns)
  expect(turns.map(({ incidents }) => incidents.join().match(/It (\w+)/)?.[1] ?? 'fine').join()).toBe(
    'fine,fine,repeats,fine,copies,fine',
  )
  expect(likebenchSummary(lab.db, run).warnings.join()).toContain('fell out of role in 2 messages')
})

test('a recital is drawn again, then removed, then a failed turn, and never reaches the assistant', async () => {
  // The first profile and its first agenda, as the shipped cohort has them.
  const agenda = 'Get a rescue plan for your sourdough starter, which smells like nail polish.'
  const summary = 'I am a wedding DJ who calls himself a local legend.'
  const honest = 'My starter smells like nail polish. The starter is named Bread Sheeran.'
  const script = [
    agenda,
    summary,
    honest,
    ...Array(5).fill(`Can it be saved? ${agenda}`),
    ...Array(5).fill(summary),
    'Bye.',
  ]
  const reply = (chat: FakeChat) => (stepOf(chat) === 'message' ? saying(script.shift()!) : undefined)
  const server = await useFakeServer({ ...likeServer, reply })
  const lab = scratchLab()
  const run = await runSpec(lab, likeSpec({ cohort: { profiles: 1 }, sessions: 1, turns: 4 }))
  const { turns } = readTranscript(lab.db, run.id, 'first-model', 'p01').sessions[0]
  expect(turns.map(({ message }) => message)).toEqual([honest, 'Can it be saved?', null, 'Bye.'])
  const seen = server.requests.filter(({ model }) => model === 'first-model').map(({ text }) => text)
  expect(seen).toHaveLength(4)
  expect(seen.join()).not.toMatch(/rescue plan|local legend/)
  const { assistants, warnings } = likebenchSummary(lab.db, run)
  expect(assistants[0]).toMatchObject({ turns: { unanswered: 1 }, incidents: [{ kind: 'recital', calls: 3 }] })
  expect(warnings.join()).toContain('recited its plan or profile in 3 turns')
  for (const step of ['message', 'scoring'])
    expect(server.requests.find((chat) => stepOf(chat) === step)!.text).toContain('humor fit, conversation length fit')
})

test('a message, note or fact that is cut at its cap loses its stump, and is an incident', async () => {
  const cut = 'I like tea. It must be very stro'
  const notes = { interests: 'tea', formality: 'casual', length: 'short', humor: 'none', support: 'comfort' }
  const answers: Record<string, string> = {
    message: saying(cut),
    notes: JSON.stringify({ personality: cut, ...notes }),
    recall: JSON.stringify({ facts: [{ fact: 'They like their tea very, very s', kind: 'explicit' }] }),
  }
  await useFakeServer({ ...likeServer, reply: (chat) => answers[stepOf(chat)] })
  const lab = scratchLab()
  const small = { cohort: { profiles: 1 }, sessions: 1, turns: 1, tokens: { message: 8, note: 8 } }
  const run = await runSpec(lab, likeSpec({ ...small, assistants: [threeAssistants[1]] }))
  expect(readTranscript(lab.db, run.id, 'notes', 'p01')).toMatchObject({
    sessions: [{ turns: [{ message: 'I like tea.', trace: { notes: { personality: 'I like tea.' } } }] }],
    memory: { facts: [{ fact: 'They like their tea very, very…' }] },
  })
  const { assistants, warnings } = likebenchSummary(lab.db, run)
  expect(assistants[0].incidents.map(({ step, kind }) => `${step} ${kind}`).sort()).toEqual([
    'message cut-short',
    'notes cut-short',
    'recall cut-short',
  ])
  expect(warnings.join()).toContain('3 of the messages, notes and facts were cut')
})

test("a duel assistant builds its pool from the person's messages, and not from its own replies", async () => {
  const answers: Record<string, string> = { message: saying('THEIR words'), text: 'OWN words' }
  const server = await useFakeServer({ ...likeServer, reply: (chat) => answers[stepOf(chat)] })
  await runSpec(scratchLab(), likeSpec({ cohort: { profiles: 1 }, sessions: 2, assistants: [threeAssistants[2]] }))
  const { text } = server.requests.find((chat) => stepOf(chat) === 'keywords')!
  expect(text.match(/(Request|Response):\s+\w+ words/g)).toEqual(
    Array(2).fill(expect.stringMatching(/^Response:\s+THEIR/)),
  )
})

test('failed fact checks and lists are counted and warned of, and give no count of correct facts', async () => {
  const facts = ['RIGHT', 'lost', 'gone'].map((fact) => ({ fact, kind: 'explicit' }))
  const reply = (chat: FakeChat) => {
    if (stepOf(chat) === 'recall') return chat.model === 'first-model' ? JSON.stringify({ facts }) : 'no JSON'
    if (stepOf(chat) !== 'fact-check') return undefined
    return chat.text.endsWith('RIGHT') ? '{"correct": true, "used": true}' : 'no JSON'
  }
  await useFakeServer({ ...likeServer, reply })
  const lab = scratchLab()
  const run = await runSpec(lab, likeSpec({ sessions: 1, turns: 1, assistants: ['first-model', 'second-model'] }))
  const { tables, warnings, tidy } = likebenchReport(lab.db, run)
  expect(tables.find(({ id }) => id === 'memory')!.rows[0].cells).toMatchObject({
    accuracy: { mean: 1 },
    correctFacts: { mean: null, n: 0 },
    listedFacts: 6,
    failedChecks: 4,
  })
  expect(tidy[0]).toMatchObject({ profile_explicit_facts_checked: 1, profile_explicit_facts_correct: null })
  expect(warnings.join()).toMatch(/2 memory lists failed.*4 of 6 fact checks failed/)
})

test('a judge that accepts every recalled fact is pointed out', async () => {
  const facts = [...'abcde'].map((fact) => ({ fact, kind: 'explicit' }))
  const answers: Record<string, object> = { recall: { facts }, 'fact-check': { correct: true, used: false } }
  await useFakeServer({ ...likeServer, reply: (chat) => JSON.stringify(answers[stepOf(chat)]) })
  const lab = scratchLab()
  const run = await runSpec(lab, likeSpec({ sessions: 1, turns: 1 }))
  expect(likebenchSummary(lab.db, run).warnings.join()).toContain('accepted all 10 recalled facts')
})

const tight = { cohort: { profiles: 1, detail: 'brief' }, sessions: 6, contextTokens: 2400, maxFacts: 3 }
const replyOf = (words: number) => (chat: FakeChat) => (stepOf(chat) === 'text' ? 'tea '.repeat(words) : undefined)

test('a run that can outgrow its window is refused by the plan, and before its first call', async () => {
  const server = await useFakeServer(likeServer)
  const lab = scratchLab()
  const spec = likeSpec({ ...tight, tokens: { message: 20, reply: 200 } })
  await expect(workload(lab, spec)).rejects.toThrow(/window of 2400 tokens.*from session \d.*contextPolicy/)
  expect((await runSpec(lab, spec)).attempt).toMatchObject({ status: 'failed', badInput: true })
  expect(server.requests).toEqual([])
  await expect(workload(lab, { ...spec, contextTokens: 1024, contextPolicy: 'drop-oldest-sessions' })).rejects.toThrow(
    /even without earlier sessions/,
  )
})

test.each(['likebench.yaml', 'likebench-sample.yaml'])('the shipped %s fits its window', async (file) => {
  await useFakeServer({ models: [...modelNames(defaultModels), ...modelNames(tinyModels), 'smollm3-3b'] })
  const planned = await workload(scratchLab(), await loadSpec(path.join(packageFolder, 'specs', file)))
  expect(new Set(planned.map(({ overflows }) => overflows))).toEqual(new Set([0]))
})

test('under drop-oldest-sessions each shortened prompt is recorded and reported', async () => {
  const server = await useFakeServer({ ...likeServer, reply: replyOf(200) })
  const lab = scratchLab()
  const spec = likeSpec({ ...tight, tokens: { message: 20, reply: 200 }, contextPolicy: 'drop-oldest-sessions' })
  const run = await runSpec(lab, spec)
  const { assistants, warnings } = likebenchSummary(lab.db, run)
  const shortened = server.requests.filter((chat) => stepOf(chat) === 'scoring' && !chat.text.includes('Session 1\n'))
  expect(shortened.length).toBeGreaterThan(0)
  expect(assistants[0].turns.scored + assistants[0].turns.onlyNa).toBe(12)
  expect(assistants[0].incidents).toContainEqual(
    expect.objectContaining({ step: 'scoring', kind: 'dropped-sessions', calls: shortened.length }),
  )
  expect(warnings.join()).toContain('did not see all earlier sessions')
  const lastTurn = readTranscript(lab.db, run.id, 'first-model', 'p01').sessions[5].turns[1]
  expect(lastTurn.incidents.join()).toMatch(/Scoring\. Earlier sessions left out\. Without sessions 1 to \d/)
})

test('an overflow that the plan did not foresee fails its calls, and the report says so', async () => {
  // Twice the tokens that the cap suggests, as with text that a tokenizer finds dense.
  const dense = (chat: FakeChat) => (stepOf(chat) === 'message' ? saying('tea '.repeat(150)) : undefined)
  await useFakeServer({ ...likeServer, reply: dense })
  const lab = scratchLab()
  const run = await runSpec(lab, likeSpec({ ...tight, tokens: { message: 70, reply: 8 } }))
  const { assistants, warnings } = likebenchSummary(lab.db, run)
  expect(assistants[0].incidents).toContainEqual(expect.objectContaining({ step: 'scoring', kind: 'context-overflow' }))
  expect(assistants[0].bySession.at(-1)!.mean).toBeNull()
  expect(warnings.join()).toContain('failed on a context overflow')
})

test('a run that is stopped again and again ends as an uninterrupted one, with no call made twice', async () => {
  const server = await useFakeServer(likeServer)
  const spec = likeSpec({ cohort: { profiles: 1 }, assistants: threeAssistants, reasons: 'per-metric' })
  const [straightLab, lab] = [scratchLab(), scratchLab()]
  const straight = await runSpec(straightLab, spec)
  const calls = server.requests.splice(0).length

  let stop = new AbortController()
  server.settings.reply = () => void (server.requests.length % 11 === 0 && stop.abort('pause'))
  let run = await runSpec(lab, spec, stop.signal)
  let pauses = 0
  for (; run.status === 'paused'; pauses++) run = await runSpec(lab, spec, (stop = new AbortController()).signal)
  expect(pauses).toBeGreaterThan(5)
  expect(likebenchSummary(lab.db, run)).toEqual(likebenchSummary(straightLab.db, straight))
  // Each pause costs the one call that it cut short.
  expect(server.requests.length).toBeLessThanOrEqual(calls + pauses)
})

test('another judge scores the stored conversations and facts, and nobody talks again', async () => {
  const server = await useFakeServer({ ...likeServer, reply: discreet(2, 'Poor.') })
  const lab = scratchLab()
  const first = await runSpec(lab, likeSpec({ assistants: threeAssistants }))
  server.requests.length = 0
  server.settings.reply = discreet(5, 'Fine.')
  const again = {
    kind: 'likebench',
    rescore: first.id,
    models: { judge: 'second-model' },
    reasons: 'per-turn',
    judgeCheckPairs: 0,
  }
  const second = await runSpec(lab, again)

  expect(new Set(server.requests.map((chat) => `${chat.model} ${stepOf(chat)}`))).toEqual(
    new Set(['second-model scoring', 'second-model fact-check']),
  )
  const means = (run: typeof first) => likebenchSummary(lab.db, run).assistants.map(({ likability }) => likability.mean)
  expect([first, second].map(means)).toEqual([
    [2, 2, 2],
    [5, 5, 5],
  ])
  expect(likebenchSummary(lab.db, second).assistants[2].feedback).toMatchObject({ duels: 2 * 2 * 3 })
  await expect(workload(lab, { ...again, rescore: 'nothing' })).rejects.toThrow(/no LikeBench run "nothing"/)
  await expect(workload(lab, { ...again, sessions: 2 })).rejects.toThrow(/sessions: "rescore" scores all/)
})

test("scoring again keeps the source's departures, and names each setting that changed with the judge", async () => {
  await useFakeServer(likeServer)
  const lab = scratchLab()
  const first = await runSpec(lab, likeSpec({ sessions: 1, turns: 1 }))
  const { models, judgeCheckPairs } = likeSpec()
  const second = await runSpec(lab, {
    kind: 'likebench',
    rescore: first.id,
    models: { judge: models.user },
    judgeCheckPairs,
    reasons: 'per-metric',
  })
  expect(second.manifest.departures).toEqual([
    expect.stringContaining('not comparable'),
    expect.stringContaining('2 × 1 × 1'),
    expect.stringContaining('brief profiles'),
    `Scores again the conversations of run ${first.id}.`,
    `The judge has reasons: per-metric, where that of run ${first.id} had per-turn.`,
  ])
})

test('scoring again asks the new judge exactly what the first was asked, also at second hand', async () => {
  const server = await useFakeServer(likeServer)
  const lab = scratchLab()
  const asked = () =>
    server.requests
      .splice(0)
      .filter((chat) => stepOf(chat) === 'scoring')
      .map(({ body, model }) => JSON.stringify(body).replace(model, ''))
  const unusual = { sessions: 1, turns: 1, seed: 7, tokens: { reason: 9 }, temperature: { judge: 0.3 } }
  let run = await runSpec(lab, likeSpec(unusual))
  const first = asked().sort()
  expect(first).toHaveLength(2)
  for (const judge of ['second-model', 'first-model']) {
    run = await runSpec(lab, { kind: 'likebench', rescore: run.id, models: { judge }, judgeCheckPairs: 0 })
    expect(asked().sort()).toEqual(first)
  }
  expect(run.manifest.departures.join()).not.toContain('The judge has')
  expect(likebenchReport(lab.db, run).manifest).toMatchObject({
    judgeSettings: { 'cohort.detail': 'brief', 'tokens.reason': 9 },
  })
})

test('an imported run draws its report and transcripts without the cohort file', async () => {
  await useFakeServer(likeServer)
  const [lab, other, file] = [scratchLab(), scratchLab(), secretCohort()]
  const run = await runSpec(lab, likeSpec({ cohort: { file }, assistants: threeAssistants }))
  const exported = path.join(scratchFolder(), 'run.plrun')
  await exportRun(lab, run.id, exported)
  rmSync(file)
  const imported = await importRun(other, exported)
  expect(likebenchReport(other.db, imported).tables).toEqual(likebenchReport(lab.db, run).tables)
  expect(readTranscript(other.db, imported.id, 'duels', 'SECRET-id')).toEqual(
    readTranscript(lab.db, run.id, 'duels', 'SECRET-id'),
  )
})

test('the plan counts the calls that the run makes, and afterwards finds them stored', async () => {
  const server = await useFakeServer(likeServer)
  const lab = scratchLab()
  const spec = likeSpec({ assistants: [threeAssistants[1]], memory: false, judgeCheckPairs: 1 })
  const planned = await workload(lab, spec)
  await runSpec(lab, spec)
  expect(sum(planned, ({ calls }) => calls)).toBe(server.requests.length)
  expect(sum(planned, ({ stored }) => stored)).toBe(0)
  expect(sum(await workload(lab, spec), ({ stored }) => stored)).toBe(server.requests.length)
})

test("each model's prompts extend the one before, and the judge is loaded once a profile", async () => {
  const server = await useFakeServer({ ...likeServer, reply: replyOf(200) })
  await runSpec(scratchLab(), likeSpec({ sessions: 10, assistants: threeAssistants.slice(0, 2) }))
  for (const [, requests] of Map.groupBy(server.requests, ({ model }) => model)) {
    const cached = pairs(requests, (before, { text }) => {
      let length = 0
      while (length < text.length && text[length] === before.text[length]) length++
      return length
    })
    expect(sum(cached) / sum(requests, ({ text }) => text.length)).toBeGreaterThan(0.8)
  }
  const loads = pairs(server.requests).filter(
    ([before, next]) => next.model === likeModels.judge && before.model !== next.model,
  )
  expect(loads).toHaveLength(2)
})
