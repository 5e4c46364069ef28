import { range } from 'd3'
import { expect, test } from 'vitest'
import { doubleTs } from '../../src-main/methods/double-ts.ts'
import { contextOf, playRounds, queryOf } from './synthetic-user.ts'

const anyQuery = (index: number) => queryOf(index, Float32Array.of(1))

async function after(arms: number, wins: number[][], stream?: string) {
  const method = doubleTs.create(contextOf(arms, 1, stream), doubleTs.options.parse({}))
  await method.begin(anyQuery(0))
  for (const [champion, challenger, times = 1] of wins) {
    for (let time = 0; time < times; time++) await method.observe({ champion, challenger }, 'champion')
  }
  await method.begin(anyQuery(1))
  return method
}

const proposals = (arms: number, wins: number[][]) =>
  Promise.all(range(600).map(async (user) => (await (await after(arms, wins, `user ${user}`)).propose())!))

test('it returns the best Copeland score among arms that have duelled, and carries counts across queries', async () => {
  // Arm 5 has more wins and no loss, but arm 3 leads two opponents.
  expect(
    (
      await after(8, [
        [5, 6, 9],
        [3, 1],
        [3, 2],
        [4, 3],
      ])
    ).best(),
  ).toBe(3)
})

test('equal Copeland scores go to the higher mean win rate', async () => {
  expect(
    (
      await after(8, [
        [1, 2, 2],
        [2, 1],
        [4, 5],
      ])
    ).best(),
  ).toBe(4)
})

test('with no evidence every arm is as likely as any other, on both sides', async () => {
  const pairs = await proposals(3, [])
  for (const side of ['champion', 'challenger'] as const) {
    for (const arm of range(3)) expect(pairs.filter((pair) => pair[side] === arm).length / 600).toBeCloseTo(1 / 3, 1)
  }
})

test('the first arm follows the posterior: Beta(3, 2) exceeds a half with probability 11/16', async () => {
  const pairs = await proposals(2, [
    [0, 1, 2],
    [1, 0],
  ])
  expect(pairs.filter(({ champion }) => champion === 0).length / 600).toBeCloseTo(11 / 16, 1)
})

test('an arm that is surely beaten is never first, and seldom meets the arm that beats it', async () => {
  const pairs = await proposals(3, [[0, 1, 30]])
  expect(pairs.filter(({ champion }) => champion === 1)).toEqual([])
  // Its draw from Beta(1, 31) beats a uniform one once in 32 times.
  const rematches = pairs.filter(({ champion, challenger }) => champion === 0 && challenger === 1)
  expect(rematches.length / pairs.filter(({ champion }) => champion === 0).length).toBeLessThan(0.08)
})

test('given enough duels it finds the best of eight arms', async () => {
  const method = await after(8, [])
  await playRounds(method, 150, ({ champion, challenger }) => (champion > challenger ? 'champion' : 'challenger'))
  expect(method.best()).toBe(7)
})
