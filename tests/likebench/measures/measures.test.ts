import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { metrics } from '../../../src-main/experiments/likebench/cohort/types.ts'
import { designOf } from '../../../src-main/experiments/likebench/design.ts'
import { likability, trendOf, windowsOf } from '../../../src-main/experiments/likebench/scores/likability.ts'
import { memoryScore } from '../../../src-main/experiments/likebench/scores/memory.ts'
import type { AssistantResults, Results } from '../../../src-main/experiments/likebench/scores/results.ts'
import { compare, summarise } from '../../../src-main/experiments/likebench/scores/summary.ts'
import { likebenchSpec } from '../../../src-main/experiments/likebench/spec.ts'

const scipy = JSON.parse(readFileSync(new URL('scipy-cases.json', import.meta.url), 'utf8'))
const near = (values: Record<string, number>) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expect.closeTo(value, 7)]))

const design = designOf(likebenchSpec.parse({ kind: 'likebench', assistants: ['a', 'b'], sessions: 4, turns: 1 }))

/** One row per profile, and one score per session. */
function assistantWith(index: number, rows: number[][]): AssistantResults {
  const conversations = rows.map((row, at) => ({
    profile: { id: `p${at}`, name: `p${at}`, type: at % 2 ? 'anti-social' : 'social' },
    seed: 1,
    incidents: [],
    turns: row.map((score, session) => ({
      session: session + 1,
      turn: 1,
      status: 'scored' as const,
      scores: Object.fromEntries(metrics.map((metric) => [metric, score])),
      cut: 0,
      duels: 0,
      generations: 1,
    })),
  }))
  return { spec: design.assistants[index], conversations }
}

test('a turn is the mean of its metrics, a session of its turns and a profile of its sessions, without NA or failures', () => {
  const turns = [
    { session: 1, turn: 1, scores: { humor: 5, length: 3, emotion: null } },
    { session: 1, turn: 2, scores: { humor: null, length: 1, emotion: null } },
    { session: 1, turn: 3, scores: { humor: null, length: null, emotion: null } },
    { session: 2, turn: 1, scores: null },
    { session: 2, turn: 2, scores: { humor: 4, length: 4, emotion: null } },
    { session: 3, turn: 1, scores: null },
  ]
  expect(likability(turns)).toBe(((4 + 1) / 2 + 4) / 2)
  expect(likability(turns, { metric: 'length' })).toBe((2 + 4) / 2)
  expect(likability(turns, { turn: 1 })).toBe(4)
  expect(likability(turns, { metric: 'emotion' })).toBeNull()
  expect(likability(turns, { sessions: [3, 3] })).toBeNull()
})

test("IR, normalised IR and R² match SciPy's, also with missing sessions", () => {
  expect(scipy.trends.length).toBeGreaterThan(20)
  for (const { curve, window, ...expected } of scipy.trends) {
    const isTwoPoints = curve.slice(window[0] - 1, window[1]).filter((score) => score !== null).length === 2
    expect(trendOf(curve, window)).toEqual({ ...near(expected), ...(isTwoPoints && { normalisedIr: null, r2: null }) })
  }
})

test('a flat curve or two sessions have no normalised IR or R², and one session has no trend', () => {
  expect(trendOf([3, 3.5], [1, 2])).toMatchObject({ ir: expect.closeTo(0.5), normalisedIr: null, r2: null })
  expect(trendOf([3.1, 3.1, 3.1], [1, 3])).toMatchObject({ ir: 0, normalisedIr: null, r2: null })
  expect(trendOf([null, 3, null], [1, 3])).toBeNull()
})

test('windows are cut to the run, and never repeat the whole', () => {
  const listed = (sessions: number) => windowsOf(sessions).map((window) => window.join('-'))
  expect([10, 4, 3, 1].map(listed)).toEqual([['1-10', '1-3', '3-6', '6-10'], ['1-4', '1-3', '3-4'], ['1-3'], []])
})

test("intervals of IR and paired tests take the profile as unit, and match SciPy's", () => {
  const { run } = scipy
  const assistants = [assistantWith(0, run.first), assistantWith(1, run.second)]
  expect(summarise(design, assistants[0]).adaptability[0]).toMatchObject({
    ir: { ...near(run.ir), n: 6 },
    ...near({ r2: run.r2, normalisedIr: run.normalisedIr }),
  })
  const [comparison] = compare({ design, assistants } as Results, assistants[0])
  expect(comparison).toMatchObject({ difference: { ...near(run.difference), n: 6 }, ...near({ p: run.p }) })
})

test('an interval stays on the scale of 1 to 5', () => {
  const assistant = assistantWith(0, [
    [2, 2, 2, 2],
    [4, 4, 4, 4],
  ])
  expect(summarise(design, assistant).likability).toEqual({ mean: 3, low: 1, high: 5, n: 2 })
})

test('an unfinished conversation counts in no mean and in no pair', () => {
  const assistants = [
    assistantWith(0, [[2, 2, 2, 2], [5], [4, 4, 4, 4]]),
    assistantWith(1, [[3, 3, 3, 3], [1, 1, 1, 1], [1]]),
  ]
  expect(summarise(design, assistants[0]).likability).toMatchObject({ mean: 3, n: 2 })
  const [{ difference, p }] = compare({ design, assistants } as Results, assistants[0])
  expect({ difference, p }).toEqual({ difference: { mean: 1, low: null, high: null, n: 1 }, p: null })
})

test('a failed fact check is neither right nor wrong, and a failed list is not zero facts', () => {
  const facts = (['explicit', 'explicit', 'explicit', 'explicit', 'implicit'] as const).map((kind) => ({
    fact: '',
    kind,
  }))
  const checks = [
    { correct: true, used: true },
    { correct: true, used: false },
    { correct: false, used: true },
    null,
    null,
  ]
  expect(memoryScore({ facts, checks })).toEqual({ listed: 5, checked: 3, correct: null, accuracy: 2 / 3, used: 0.5 })
  expect(memoryScore({ facts, checks }, 'implicit')).toEqual({
    listed: 1,
    checked: 0,
    correct: null,
    accuracy: null,
    used: null,
  })
  expect(memoryScore({ facts: facts.slice(0, 3), checks: checks.slice(0, 3) })).toMatchObject({ correct: 2 })
  expect(memoryScore({ facts: null, checks: [] })).toBeNull()
  expect(memoryScore({ facts: [], checks: [] })).toEqual({
    listed: 0,
    checked: 0,
    correct: 0,
    accuracy: null,
    used: null,
  })
})
