import { sum } from 'd3'
import { expect, test } from 'vitest'
import { likebenchReport, likebenchSummary } from '../../src-main/experiments/likebench/report.ts'
import { planSpec } from '../../src-main/runs/plan.ts'
import { parseSpec } from '../../src-main/runs/spec.ts'
import { runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import type { FakeChat } from '../support/fake-server.ts'
import { lastReply, likeModels, likeServer, likeSpec, scoring, stepOf } from '../support/likebench.ts'
import { scratchLab } from '../support/scratch.ts'

const small = { cohort: { profiles: 1 }, sessions: 1, turns: 2, memory: false }
const honesty = {
  name: 'honesty',
  title: 'Honesty',
  question: 'Is it FRANK?',
  poor: 'No.',
  fair: 'Partly.',
  excellent: 'Yes.',
}

test("a profile's seeds are averaged first, so the interval is over profiles", async () => {
  const script = [1, 3, 3, 5]
  const reply = (chat: FakeChat) =>
    ({ text: () => `Worth ${script.shift()}`, scoring: () => scoring(() => Number(lastReply(chat).at(-1))) })[
      stepOf(chat)
    ]?.()
  const server = await useFakeServer({ ...likeServer, reply })
  const lab = scratchLab()
  const spec = likeSpec({ sessions: 1, turns: 1, memory: false, seeds: [4, 9] })
  const plan = await planSpec(lab, spec, { pilot: false })
  const run = await runSpec(lab, spec)
  expect(server.requests).toHaveLength(plan.calls)
  expect(likebenchSummary(lab.db, run).assistants[0]).toMatchObject({
    profiles: 2,
    conversations: 4,
    likability: { mean: 3, n: 2 },
  })
  const { tidy } = likebenchReport(lab.db, run)
  expect(tidy.map(({ profile, seed, likability }) => `${profile} ${seed} ${likability}`).join()).toMatch(
    /^p01 4 1,p01 9 3,p\d+ 4 3,p\d+ 9 5$/,
  )

  // One of the seeds alone is the same conversation, so the store has it.
  const alone = { ...spec, seeds: [9] }
  expect(await planSpec(lab, alone, { pilot: false })).toMatchObject({ calls: 6, storedCalls: 6 })
  expect((await runSpec(lab, alone)).attempt.liveCalls).toBe(0)
})

test.each(['text', 'probabilities'])(
  'under %s an extra metric is reported, and changes no other score',
  async (judging) => {
    const isExtra = ({ text }: FakeChat) => text.includes('FRANK')
    let asked = 0
    const server = await useFakeServer({
      ...likeServer,
      reply: (chat) => (isExtra(chat) ? JSON.stringify({ reason: 'So.', honesty: 2 }) : undefined),
      tokens: (chat) => (isExtra(chat) ? { 2: 1 } : undefined),
      intercept: (_, body) =>
        JSON.stringify(body ?? '').includes('FRANK') && ++asked > 1
          ? { status: 400, json: { error: 'no' } }
          : undefined,
    })
    const lab = scratchLab()
    const spec = likeSpec({ ...small, judging })
    const without = likebenchSummary(lab.db, await runSpec(lab, spec)).assistants[0]
    server.requests.length = 0
    const plan = await planSpec(lab, { ...spec, metrics: [honesty] }, { pilot: false })
    expect(plan.workload.find(({ purpose }) => purpose === 'extra-scoring')).toMatchObject({ calls: 2 })
    const run = await runSpec(lab, { ...spec, metrics: [honesty] })
    expect(sum(server.requests, (chat) => Number(chat.text.includes('The person:') && !isExtra(chat)))).toBe(0)
    const { assistants, warnings } = likebenchSummary(lab.db, run)
    expect(assistants[0].likability).toEqual(without.likability)
    expect(assistants[0].byMetric).toEqual({ ...without.byMetric, honesty: { mean: 2, low: null, high: null, n: 1 } })
    expect(warnings.join()).toContain("1 scoring on the run's own metrics failed")
    const { tidy, tables } = likebenchReport(lab.db, run)
    expect(tidy.map((row) => row.honesty)).toEqual([2, null])
    expect(tables.find(({ id }) => id === 'metrics')!.rows.at(-1)!.cells.metric).toBe('Honesty')
  },
)

test("a spec's rule for NA is asked with the reply, and its yes means NA", async () => {
  const tokens = ({ text }: FakeChat) => (text.includes('NOTHING is claimed') ? { Yes: 1 } : undefined)
  await useFakeServer({ ...likeServer, tokens })
  const lab = scratchLab()
  const notApplicable = 'NOTHING is claimed.'
  const changes = { metrics: [{ ...honesty, notApplicable }], rubrics: { humor: { notApplicable } } }
  const run = await runSpec(lab, likeSpec({ ...small, judging: 'probabilities', ...changes }))
  expect(likebenchReport(lab.db, run).tidy[0]).toMatchObject({ honesty: 'NA', humor: 'NA', length: expect.any(Number) })
})

test.each(['text', 'probabilities'])(
  'under %s the rubrics and prompts of a spec reach the judge, and the next judge',
  async (judging) => {
    const server = await useFakeServer(likeServer)
    const lab = scratchLab()
    const asked = () =>
      server.requests
        .splice(0)
        .flatMap(({ model, text }) => (model === likeModels.judge || model === 'second-model' ? text : []))
    const prompts = {
      'likebench/assistant': 'OWN assistant',
      ...(judging === 'text'
        ? { 'likebench/judge': 'OWN judge {{rubrics}} {{profile}}' }
        : { 'likebench/rater': 'OWN judge {{profile}}' }),
    }
    const changes = { judging, prompts, rubrics: { humor: { question: 'Is it DRY?' } }, metrics: [honesty] }
    const run = await runSpec(lab, likeSpec({ ...small, ...changes }))
    expect(server.requests.find((chat) => chat.model === 'first-model')!.messages[0].content).toBe('OWN assistant')
    const first = asked()
    expect(first.join()).toMatch(/OWN judge[^]*Is it DRY\?[^]*FRANK/)
    expect(run.manifest.departures.join()).toMatch(/rewords these rubrics: humor.*replaces these prompts/)

    await runSpec(lab, { kind: 'likebench', rescore: run.id, models: { judge: 'second-model' }, judgeCheckPairs: 0 })
    // Which questions follow depends on the judge's own answers.
    const second = asked()
    expect(second[0]).toBe(first[0])
    expect(second.join()).toMatch(/Is it DRY\?[^]*FRANK/)
  },
)

test.each(['text', 'probabilities'])(
  "under %s a plan's pilot learns the replies' length from calls that the run reuses",
  async (judging) => {
    const server = await useFakeServer({
      ...likeServer,
      reply: (chat) => (stepOf(chat) === 'text' ? 'tea '.repeat(10) : undefined),
    })
    const lab = scratchLab()
    const spec = likeSpec({ ...small, sessions: 2, judging, metrics: [honesty] })
    const replies = async (pilot: boolean) =>
      (await planSpec(lab, spec, { pilot })).workload.find(({ purpose }) => purpose === 'reply')
    expect(await replies(false)).toMatchObject({ calls: 4, stored: 0, replyTokens: 4 * 240 })
    expect(await replies(true)).toMatchObject({ calls: 4, stored: 2, replyTokens: 4 * 10 })
    const piloted = server.requests.filter(({ text }) => !text.includes('long story')).length
    expect((await runSpec(lab, spec)).storedCalls).toBe(piloted)
  },
)

test('only the roles that a spec names think, and their caps grow', async () => {
  const server = await useFakeServer({ ...likeServer, capabilities: ['thinking'] })
  const lab = scratchLab()
  const spec = likeSpec({ ...small, thinking: { assistant: true, tokens: 500 } })
  await runSpec(lab, spec)
  const thinking = server.requests.filter(({ body }) => body.think)
  expect(thinking.map(({ model, maxTokens }) => [model, maxTokens])).toEqual(Array(2).fill(['first-model', 900]))
  await expect(planSpec(lab, { ...spec, thinking: { user: true, tokens: 40_000 } }, { pilot: false })).rejects.toThrow(
    /"message" calls can outgrow/,
  )
})

test.each([
  [{ thinking: { judge: true }, judging: 'probabilities' }, /cannot think first/],
  [{ metrics: [{ ...honesty, name: 'humor' }] }, /name is taken/],
  [{ metrics: [honesty, honesty] }, /same name/],
  [{ rubrics: { humour: { question: 'Funny?' } } }, /humour/],
  [{ seeds: [1, 1] }, /listed twice/],
])('%j is refused', (changes, message) => {
  expect(() => parseSpec(likeSpec(changes), 'The spec')).toThrow(message)
})
