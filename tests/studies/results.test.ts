import { csvParse } from 'd3'
import { expect, test } from 'vitest'
import type { Report } from '../../src-main/figures/types.ts'
import type { FakeChat } from '../support/fake-server.ts'
import { rowsWithNothingBehind } from '../support/reports.ts'
import { takePart, type Pair } from '../support/studies.ts'
import { openStudy, telltale } from './fixture.ts'

const cellsOf = ({ tables }: Report, id: string) =>
  tables.find((table) => table.id === id)!.rows.map(({ cells }) => cells)
const near = (value: number) => expect.closeTo(value, 3)
const testPrompts = ['T1', 'T2', 'T3', 'T4']

/** In the blind test: a(dapted), n(aive), t(ie) or s(kip), in turn. */
function scripted(script: string) {
  const steps = [...script]
  return ({ left, request }: Pair) => {
    if (!testPrompts.includes(request)) return 'left'
    const step = steps.shift()
    if (step === 't' || step === 's') return step === 't' ? 'tie' : 'skip'
    return left.startsWith('naive') === (step === 'n') ? 'left' : 'right'
  }
}

/** It likes the adapted reply in either order, and between two adapted ones always says A. */
const judge = (chat: FakeChat) =>
  chat.format?.properties?.better
    ? JSON.stringify({ better: chat.text.includes('Reply A:\nnaive') ? 'B' : 'A' })
    : telltale(chat)

test('the participant is the unit: ties are half, skips are nothing, and pilots and the unfinished are left out', async () => {
  const design = {
    conditions: ['knockout'],
    prompts: ['Learn'],
    rounds: 1,
    testPrompts,
    questions: [{ kind: 'scale', text: 'Good?' }],
  }
  const { call, study } = await openStudy(design, { reply: judge })
  for (const [script, answer] of [
    ['aaaa', 5],
    ['atnn', 2],
    ['nsss', null],
  ] as const)
    await takePart(call, study, { choose: scripted(script), answers: [answer] })
  await takePart(call, study, { role: 'pilot', choose: scripted('nnnn'), answers: [1] })
  await takePart(call, study, { choose: scripted('nnnn'), choices: 3 })
  await call('studies.judge', { study })
  await expect.poll(async () => (await call('studies.get', { study })).job, { timeout: 60_000 }).toBeNull()

  const report = await call('studies.report', { study })
  expect(report.provenance).toContain('3 finished. Left out: 1 unfinished, 0 withdrawn, 1 pilot.')
  expect(report.warnings).toEqual([])
  expect(rowsWithNothingBehind(report)).toEqual([])
  // Shares of 1, 3/8 and 0: no change of signs brings their sum nearer to chance, so p = 1. Pooled pairs would give 5.5/9.
  expect(cellsOf(report, 'blind-test')).toEqual([
    {
      condition: 'knockout',
      n: 3,
      preferred: { mean: near(11 / 24), low: 0, high: 1, n: 3 },
      p: 1,
      generations: 1,
      won: 5,
      tied: 1,
      lost: 3,
      skipped: 3,
      failed: 0,
    },
  ])
  // Where both chose a side: 4 of 4, 1 of 3 and 0 of 1.
  expect(cellsOf(report, 'agreement')).toMatchObject([
    { phase: 'Adapting', pairs: 3, undecided: 3, n: 0, agreement: { mean: null } },
    { phase: 'Blind test', pairs: 9, undecided: 0, n: 3, agreement: { mean: near(4 / 9) } },
  ])
  expect(cellsOf(report, 'choices')).toMatchObject([{ pairs: 3, left: { mean: 1 }, time: { mean: near(1.234) } }])
  expect(cellsOf(report, 'questions')).toMatchObject([{ n: 2, agreement: { mean: 3.5 } }])
  expect(cellsOf(await call('studies.report', { study, role: 'pilot' }), 'blind-test')).toMatchObject([
    { n: 1, lost: 4 },
  ])

  const [csv] = await call('studies.export', { study, format: 'csv' })
  expect(csvParse(csv.content).filter(({ outcome }) => outcome === 'adapted')).toHaveLength(5)
  expect(await call('studies.export', { study, format: 'svg' })).toMatchObject([{ name: 'blind-test.svg' }])
  expect(report.figures[0].points).toMatchObject([{ mean: near(1100 / 24) }])
})

test('conditions are compared by a paired test within participants, and by Welch’s between them', async () => {
  const shares = async (assignment: string, scripts: Record<string, string[]>) => {
    const { call, study } = await openStudy({ assignment, rounds: 1, testPrompts }, { reply: telltale })
    for (let person = 0; person < (assignment === 'within' ? 2 : 4); person++) {
      const current = await takePart(call, study, { choices: 0 })
      const { conditions } = await call('studies.record', { study, code: current.code })
      const choosers = conditions.map((condition: string) => scripted(scripts[condition].shift()!))
      for (let view = current.views[0]; view.stage !== 'done'; view = await call('participant.view')) {
        if (view.stage !== 'pair') continue
        const block = Math.max(0, testPrompts.indexOf(view.request)) % choosers.length
        await call('participant.choose', { query: view.query, round: view.round, choice: choosers[block](view) })
      }
    }
    return cellsOf(await call('studies.report', { study }), 'comparisons')
  }
  // Differences of 1 and 1/4: two of the four ways to sign them give a sum this far from zero.
  expect(await shares('within', { knockout: ['aa', 'an'], 'double-ts': ['nn', 'tn'] })).toMatchObject([
    {
      name: 'knockout minus double-ts',
      n: 2,
      difference: { mean: 0.625 },
      p: 0.5,
    },
  ])
  // Groups of (1, 1/2) and (1/2, 0): t = sqrt(2) on 2 degrees of freedom.
  expect(await shares('between', { knockout: ['aaaa', 'aann'], 'double-ts': ['aann', 'nnnn'] })).toMatchObject([
    { n: 4, difference: { mean: 0.5 }, p: near(1 - Math.SQRT1_2) },
  ])
})

test('a failed reply is never shown or scored', async () => {
  const reply = (chat: FakeChat) => (telltale(chat) === 'naive (T1)' ? '' : telltale(chat))
  const { call, study } = await openStudy({ conditions: ['knockout'], testPrompts }, { reply })
  const { pairs } = await takePart(call, study, { choose: scripted('aaa') })
  expect(pairs.map(({ request }) => request)).not.toContain('T1')
  expect(cellsOf(await call('studies.report', { study }), 'blind-test')).toMatchObject([
    { preferred: { mean: 1, low: null }, won: 3, failed: 1 },
  ])
  expect((await call('studies.report', { study })).warnings).toContainEqual(
    expect.stringContaining('Under knockout, 1 of 8 pairs failed'),
  )
})

test('the replies that a method reads are counted, and so is someone who gave no writing to build personas from', async () => {
  const { call, study } = await openStudy({
    conditions: [{ name: 'scout', generations: 4, label: 'scout' }, 'knockout'],
    rounds: 1,
    writingQuestion: 'Say something.',
    personas: { source: 'writing', count: 5 },
  })
  await takePart(call, study)
  const report = await call('studies.report', { study })
  expect(cellsOf(report, 'blind-test')).toMatchObject([{ generations: 4 }, { generations: 1 }])
  expect(cellsOf(report, 'choices')).toMatchObject([{ generations: 4 }, { generations: 2 }])
  expect(report.warnings).toContainEqual(expect.stringContaining('1 participant gave no writing'))
  const [csv] = await call('studies.export', { study, format: 'csv' })
  expect(
    csvParse(csv.content)
      .map((row) => row.queryGenerations)
      .toSorted(),
  ).toEqual(['1', '2', '4', '4'])
})

test('the model judge is recorded at its first use, and another under its name is refused', async () => {
  const { call, study, server } = await openStudy({ conditions: ['random'] })
  const jobOf = async () => (await call('studies.get', { study })).job
  async function judged() {
    await call('studies.judge', { study })
    await expect.poll(async () => (await jobOf())?.status, { timeout: 60_000 }).not.toBe('running')
    return jobOf()
  }
  await takePart(call, study)
  expect(await judged()).toBeNull()
  expect((await call('studies.report', { study })).manifest.models['fake-judge'].digest).toEqual(expect.any(String))
  await takePart(call, study)
  server.settings.digest = 'newer'
  expect((await judged()).message).toMatch(/fake-judge.*digest/)
})
