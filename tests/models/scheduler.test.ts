import { expect, test } from 'vitest'
import { patience, Scheduler, type ModelQueue } from '../../src-main/models/scheduler.ts'

const server = { name: 'one', parallel: 1 }
const queueFor = (model: string): ModelQueue => ({ model, servers: new Set([server]) })
const long = (word: string) => `${word} `.repeat(40)

function recorder() {
  const scheduler = new Scheduler()
  const order: string[] = []
  async function call(queue: ModelQueue, prompt: string, label: string) {
    const { release } = await scheduler.take(queue, prompt)
    order.push(label)
    release()
  }
  return { order, call }
}

test('calls to the loaded model go before those that would load another', async () => {
  const { order, call } = recorder()
  const queues = [queueFor('a'), queueFor('b')]
  await Promise.all(
    [0, 1, 2, 3, 4, 5].map((index) => call(queues[index % 2], '', `${queues[index % 2].model}${index}`)),
  )
  expect(order).toEqual(['a0', 'a2', 'a4', 'b1', 'b3', 'b5'])
})

test('calls that share a long prefix go together, and otherwise the oldest goes first', async () => {
  const { order, call } = recorder()
  const queue = queueFor('a')
  const calls = [1, 2].flatMap((turn) =>
    ['zed', 'amy', 'kim'].map((user) => call(queue, long(user) + turn, user + turn)),
  )
  await Promise.all(calls)
  expect(order).toEqual(['zed1', 'zed2', 'amy1', 'amy2', 'kim1', 'kim2'])
})

test('a conversation keeps the server from turn to turn, but cannot starve another call', async () => {
  const { order, call } = recorder()
  const queue = queueFor('a')
  async function converse() {
    for (let turn = 1; turn <= 2 * patience; turn++) await call(queue, long('chat').repeat(turn), 'turn')
  }
  await Promise.all([converse(), call(queueFor('b'), '', 'other')])
  expect(order.indexOf('other')).toBe(patience + 1)
})
