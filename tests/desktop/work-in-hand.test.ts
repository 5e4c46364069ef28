import { expect, onTestFinished, test, vi } from 'vitest'
import { workTracker } from '../../src-main/desktop/work-in-hand.ts'

test('an engine that never answers has no work in hand, so the window can close', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const work = workTracker(() => new Promise(() => {}))()
  await vi.advanceTimersByTimeAsync(2000)
  expect(await work).toEqual({ runs: [], others: [] })
})

test('an engine that is too busy to answer still has the run that it last named', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const runs = [{ id: 'a', status: 'running' }]
  let busy = false
  const workInHand = workTracker(async (name) =>
    busy ? new Promise(() => {}) : { ok: true, value: name === 'runs.list' ? runs : null },
  )
  await workInHand()
  busy = true
  const work = workInHand()
  await vi.advanceTimersByTimeAsync(2000)
  expect((await work).runs).toEqual(runs)
})

test.each<[string, object, RegExp]>([
  ['no work', {}, /^$/],
  ['a rehearsal', { 'studies.busy': true }, /^A study.*discarded\.$/],
  ['a cohort being written', { 'cohorts.generation': { status: 'running' } }, /^A cohort/],
  ['a download', { 'models.jobs': [{ status: 'queued' }] }, /^A model/],
])('closing says what becomes of %s', async (_, busy, sentence) => {
  const answers: Record<string, unknown> = {
    'runs.list': [],
    'studies.busy': false,
    'cohorts.generation': { status: 'finished' },
    'models.jobs': [{ status: 'finished' }],
    ...busy,
  }
  const { others } = await workTracker(async (name) => ({ ok: true, value: answers[name] }))()
  expect(others.join()).toMatch(sentence)
})
