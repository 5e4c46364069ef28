import { expect, onTestFinished, test, vi } from 'vitest'
import { workInHand } from '../../src-main/desktop/work-in-hand.ts'

test('an engine that never answers has no work in hand, so the window can close', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const work = workInHand(() => new Promise(() => {}))
  await vi.advanceTimersByTimeAsync(2000)
  expect(await work).toEqual({ runs: null, others: [] })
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
  const { others } = await workInHand(async (name) => ({ ok: true, value: answers[name] }))
  expect(others.join()).toMatch(sentence)
})
