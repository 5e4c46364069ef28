import { range } from 'd3'
import { expect, test } from 'vitest'
import { modelJudge } from '../../src-main/judges/model.ts'
import { noisyJudge } from '../../src-main/judges/noisy.ts'
import { rougeJudge } from '../../src-main/judges/rouge.ts'
import type { Judge } from '../../src-main/methods/types.ts'
import { randomFor } from '../../src-main/foundation/random.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels } from '../support/fake-server.ts'
import { scratchLab } from '../support/scratch.ts'

const coin = (round: number) => randomFor('coin', round)
const byLength = rougeJudge((text) => text.length, coin)

async function shareOfFirst(judge: Judge, first: string, second: string) {
  const preferences = await Promise.all(range(4000).map((round) => judge.compare({ round, first, second })))
  return preferences.filter(({ choice }) => choice === 'first').length / preferences.length
}

test('the higher score always wins, and an exact tie is a fair coin', async () => {
  expect(await shareOfFirst(byLength, 'longer', 'short')).toBe(1)
  expect(await shareOfFirst(byLength, 'same', 'same')).toBeCloseTo(0.5, 1)
})

test('noise reverses the stated share of verdicts', async () => {
  expect(Math.abs((await shareOfFirst(noisyJudge(byLength, 0.15, coin), 'longer', 'short')) - 0.85)).toBeLessThan(0.02)
})

test('asked in both orders, a judge that goes by position gives a tie, and a consistent one its winner', async () => {
  await useFakeServer({
    reply: ({ text }) => JSON.stringify({ closer: text.includes('Response B:\ngood') ? 'B' : 'A' }),
  })
  const judge = modelJudge(openGateway(scratchLab()), {
    owner: 'a',
    model: fakeModels.judge,
    purpose: 'judge',
    judging: 'text',
    evidence: { reference: 'text' },
    bothOrders: true,
  })
  expect(await judge.compare({ round: 0, first: 'one', second: 'two' })).toEqual({ choice: 'tie', orders: [1, 0] })
  expect(await judge.compare({ round: 0, first: 'one', second: 'good' })).toEqual({ choice: 'second', orders: [0, 0] })
  expect(await judge.compare({ round: 0, first: 'good', second: 'two' })).toEqual({ choice: 'first', orders: [1, 1] })
})
