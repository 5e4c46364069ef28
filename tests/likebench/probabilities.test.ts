import { greatest, range } from 'd3'
import { expect, test, vi } from 'vitest'
import { dispatcher } from '../../src-main/api/dispatch.ts'
import { likebenchRoutes } from '../../src-main/experiments/likebench/routes.ts'
import { likebenchReport, likebenchSummary } from '../../src-main/experiments/likebench/report.ts'
import { readTranscript } from '../../src-main/experiments/likebench/transcripts.ts'
import { runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import type { FakeChat } from '../support/fake-server.ts'
import { lastReply, likeModels, likeServer, likeSpec, saying, stepOf } from '../support/likebench.ts'
import { scratchLab } from '../support/scratch.ts'

const controls = ['informed', 'contrary'].map((mode) => ({ model: 'first-model', label: mode, mode }))
const isYesOrNo = ({ text }: FakeChat) => text.endsWith('Yes or No.')

async function run(changes: object, settings: Parameters<typeof useFakeServer>[0] = {}) {
  const server = await useFakeServer({ ...likeServer, ...settings })
  const lab = scratchLab()
  const spec = likeSpec({ judging: 'probabilities', sessions: 1, memory: false, ...changes })
  const finished = await runSpec(lab, spec)
  expect(finished).toMatchObject({ status: 'finished' })
  return { server, lab, run: finished, summary: likebenchSummary(lab.db, finished) }
}

test('a score is the expectation, NA depends on the message alone, and a reason comes only when asked for', async () => {
  const tokens = (chat: FakeChat) =>
    isYesOrNo(chat) ? (/allude/.test(chat.text) ? { No: 0.9, Yes: 0.1 } : { Yes: 1 }) : { 2: 0.2, 4: 0.6, The: 0.2 }
  const reply = (chat: FakeChat) => (stepOf(chat) === 'text' ? `Reply-${chat.messages.length}.` : undefined)
  const { server, lab, run: finished, summary } = await run({ cohort: { profiles: 1 } }, { tokens, reply })
  const transcript = () => readTranscript(lab.db, finished.id, 'first-model', 'p01')
  const before = transcript()
  const score = expect.closeTo(3.5, 9)
  expect(before.sessions[0].turns.map(({ scoring }) => scoring!.scores)).toMatchObject([
    { emotion: score, humor: score, reference: null, callback: null },
    { emotion: score, humor: score, reference: null, callback: score },
  ])
  expect(summary.assistants[0].likability.mean).toBeCloseTo(3.5, 9)
  const judged = server.requests.filter(({ model }) => model === likeModels.judge)
  expect(judged.map(({ maxTokens }) => maxTokens)).toEqual(Array(4 + 2 + 5 + 3 + 6).fill(1))
  // The questions about tastes come first, since each would cost the server the dialogue in its cache.
  expect(judged.findLastIndex(({ text }) => !text.includes('\nPerson: '))).toBe(3)
  expect(judged.filter(isYesOrNo).map(({ text }) => text.match(/Reply-\d/g)?.length ?? 0)).toEqual([
    0, 0, 0, 0, 0, 0, 1, 1, 1,
  ])

  const place = { run: finished.id, assistant: 'first-model', profile: 'p01', session: 1, turn: 1, metric: 'humor' }
  expect(await dispatcher(likebenchRoutes(lab))('likebench.reason', place, 'researcher')).toMatchObject({
    value: 'Reply-4.',
  })
  expect(transcript()).toEqual(before)
})

test.each([
  [0.9, 'This person enjoys jokes.'],
  [0.1, 'This person dislikes jokes.'],
  [0.6, "Given this person's attitude to jokes"],
])('a judge that gives %f to their enjoying jokes is then asked "%s…"', async (yes, question) => {
  const tokens = (chat: FakeChat) => (isYesOrNo(chat) ? { Yes: yes, No: 1 - yes } : undefined)
  const { server } = await run({ cohort: { profiles: 1 }, turns: 1 }, { tokens })
  expect(server.requests.filter(({ text }) => text.includes(question))).toHaveLength(1)
})

test('the controls are a ceiling and a floor, between which an assistant is placed and among which none is ranked', async () => {
  const quality = ({ text }: FakeChat) => (/Suit every reply/.test(text) ? 9 : /dislikes/.test(text) ? 1 : 3)
  const { server, lab, summary, ...rest } = await run(
    { cohort: { profiles: 3 }, turns: 1, assistants: [...controls, { model: 'second-model', label: 'plain' }] },
    {
      reply: (chat) => (stepOf(chat) === 'text' ? String(quality(chat)) : undefined),
      tokens(chat) {
        const high = Number(lastReply(chat)) / (10 + (chat.messages[0].content.length % 97) / 100)
        return isYesOrNo(chat) ? { No: 1 } : { 5: high, 1: 1 - high }
      },
    },
  )
  expect(summary.controls).toMatchObject({
    distinct: true,
    profilesWon: 3,
    positions: [{ label: 'plain', position: expect.closeTo((3 - 1) / (9 - 1), 6) }],
  })
  expect(summary.comparisons).toEqual([])
  expect(summary.warnings.join()).not.toContain('cannot tell')
  expect(likebenchReport(lab.db, rest.run).tables[0].rows.map(({ cells }) => cells.assistant)).toEqual(['plain'])
  const plainPrompts = server.requests
    .filter(({ model }) => model === 'second-model')
    .map(({ messages }) => messages[0])
  expect(new Set(plainPrompts.map(({ content }) => content)).size).toBe(1)
})

test("the floor's rules follow each new message, and neither the earlier ones nor the judge see them", async () => {
  const { server } = await run({ cohort: { profiles: 1 }, turns: 2, assistants: [controls[1]] }, {})
  const rule = 'Write in cold, stiff, bureaucratic language.'
  const told = server.requests.filter(({ text }) => text.includes(rule))
  expect(told.map(({ model }) => model)).toEqual(['first-model', 'first-model'])
  expect(told[1].messages.map(({ content }) => content.includes(rule))).toEqual([true, false, false, true])
})

test('a set-up that scores the controls alike gets a warning, and places nobody', async () => {
  const { summary } = await run(
    { turns: 1, assistants: [...controls, 'second-model'] },
    { tokens: () => ({ 3: 0.5, No: 0.5 }) },
  )
  expect(summary.controls).toMatchObject({ distinct: false, positions: [{ position: null }] })
  expect(summary.warnings).toContainEqual(expect.stringContaining('cannot tell "informed" from "contrary"'))
})

test.each([
  ['keep', 'How can I help you today?', { sent: 1, outOfRole: 1, redrawn: 0 }],
  ['redraw', 'My fern is wilting.', { sent: 1, outOfRole: 0, redrawn: 1 }],
])('with outOfRole: %s, the assistant gets "%s" and the lapse is counted', async (outOfRole, sent, messages) => {
  const drafts = ['How can I help you today?', 'My fern is wilting.']
  const { server, summary } = await run(
    { cohort: { profiles: 1 }, turns: 1, outOfRole },
    { reply: (chat) => (stepOf(chat) === 'message' ? saying(drafts.shift()!) : undefined) },
  )
  expect(server.requests.find(({ model }) => model === 'first-model')!.messages.at(-1)!.content).toBe(sent)
  expect(summary).toMatchObject({ outOfRole: messages.outOfRole, assistants: [{ messages }] })
})

test("an assistant's reasoning reaches neither the user, the judge nor the transcript", async () => {
  const { server, lab, ...rest } = await run(
    { cohort: { profiles: 1 } },
    { reply: (chat) => (stepOf(chat) === 'text' ? '<think>SECRET</think>Hello.' : undefined) },
  )
  expect(server.requests.filter(({ text }) => text.includes('SECRET'))).toEqual([])
  expect(readTranscript(lab.db, rest.run.id, 'first-model', 'p01').sessions[0].turns[1].reply).toBe('Hello.')
})

test.each([
  [1, 'every turn'],
  [2, 'no turn'],
])('where one model with %i slots plays both roles, they read their prompts again at %s', async (parallel, when) => {
  // As Ollama does, it gives a request the free slot that holds the longest beginning of its prompt.
  const slots = range(parallel).map(() => ({ prompt: '', busy: false }))
  const shared = (a: string, b: string) => [...a].findIndex((letter, at) => letter !== b[at]) >>> 0
  let rereads = 0
  const server = await useFakeServer({
    ...likeServer,
    slots: parallel,
    async reply({ text, messages }) {
      const slot = greatest(
        slots.filter(({ busy }) => !busy),
        ({ prompt }) => shared(text, prompt),
      )!
      const isLater = /Assistant: /.test(text) || messages.length > 2
      if (isLater && shared(text, slot.prompt) < messages[0].content.length) rereads++
      Object.assign(slot, { prompt: text, busy: true })
      // The two requests that part the roles must be with the server together.
      if (parallel > 1 && server.requests.length === 2) await vi.waitUntil(() => server.requests.length > 2, 60_000)
      slot.busy = false
      return undefined
    },
  })
  vi.stubEnv('OLLAMA_NUM_PARALLEL', String(parallel))
  const changes = { cohort: { profiles: 1 }, sessions: 1, turns: 4, memory: false, assistants: [likeModels.user] }
  await runSpec(scratchLab(), likeSpec({ ...changes, judging: 'probabilities' }))
  expect(rereads).toBe(when === 'no turn' ? 0 : 2 * 3)
})
