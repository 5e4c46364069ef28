import { mean } from 'd3'
import { describe, expect, test } from 'vitest'
import { loadedBackend } from '../../src-main/methods/backend/index.ts'
import { createMethod, duelMethodChoice, type MethodInput } from '../../src-main/methods/method-choice.ts'
import type { DuelMethod, Pair } from '../../src-main/methods/types.ts'
import { dot } from '../../src-main/foundation/vectors.ts'
import { contextOf, judgeBy, playRounds, queryOf, unitVectors } from './synthetic-user.ts'

const size = 6
const [taste, ...embeddings] = unitVectors(4, size, 'taste and queries')

async function begun(input: MethodInput, arms: number, stream?: string) {
  const context = contextOf(arms, size, stream)
  const method = await createMethod(duelMethodChoice.parse(input), context)
  await method.begin(queryOf(0, embeddings[0]))
  return { method, personas: context.personas, judge: judgeBy(context.personas, taste) }
}

const choices: MethodInput[] = [
  'knockout',
  'double-ts',
  'pohf',
  { name: 'pohf', setting: 'apohf', contextual: false },
  { name: 'pohf', setting: 'id-tap' },
  'id-tap',
  { name: 'id-tap', challenger: 'random' },
  { name: 'id-tap', contextual: false, neuralHistory: false, warmStart: false },
  { name: 'id-tap', training: 'paper' },
]

describe.each(choices.map((choice) => [duelMethodChoice.parse(choice).label, choice] as const))('%s', (_, choice) => {
  async function carryOn(method: DuelMethod, judge: ReturnType<typeof judgeBy>) {
    const rest = await playRounds(method, 2, judge)
    await method.begin(queryOf(1, embeddings[1]))
    return { rest, next: await playRounds(method, 2, judge), best: method.best(), why: method.explain?.() }
  }

  test('is not disturbed by what its copy learns, and a copy goes on as the original does', async () => {
    const [plain, copied] = [await begun(choice, 20), await begun(choice, 20)]
    for (const { method, judge } of [plain, copied]) await playRounds(method, 2, judge)
    const later = copied.method.copy()
    await carryOn(copied.method.copy(), () => 'challenger')
    const expected = await carryOn(plain.method, plain.judge)
    expect(await carryOn(copied.method, plain.judge)).toEqual(expected)
    expect(await carryOn(later, plain.judge)).toEqual(expected)
  })

  test('reaches the same state from stored verdicts, however often it was asked for a pair', async () => {
    const [played, resumed] = [await begun(choice, 20), await begun(choice, 20)]
    for (const pair of await playRounds(played.method, 3, played.judge))
      await resumed.method.observe(pair, played.judge(pair))
    await resumed.method.propose()
    expect(await carryOn(resumed.method, played.judge)).toEqual(await carryOn(played.method, played.judge))
  })

  test('learns nothing without a verdict, offers no such pair again, and starts afresh on the next query', async () => {
    const { method } = await begun(choice, 4)
    const before = method.best()
    const pairs = await playRounds(method, 20, () => 'none')
    const unordered = pairs.map(({ champion, challenger }) => [champion, challenger].toSorted().join())
    expect(new Set(unordered).size).toBe(pairs.length)
    expect(pairs.length).toBeGreaterThanOrEqual(3)
    expect(method.best()).toBe(before)
    await method.begin(queryOf(1, embeddings[1]))
    expect(await method.propose()).not.toBeNull()
  })

  test.each([0, 1])('finds persona %i in a pool of two', async (favourite) => {
    const { method } = await begun(choice, 2)
    const pairs = await playRounds(method, 4, ({ champion }) => (champion === favourite ? 'champion' : 'challenger'))
    expect(new Set(pairs.map(({ champion, challenger }: Pair) => champion + challenger))).toEqual(new Set([1]))
    expect(method.best()).toBe(favourite)
  })
})

test.each(['knockout', 'pohf', 'id-tap'])(
  '%s ends among the best fifth of 60 personas after ten duels',
  async (name) => {
    const ranks = []
    for (let user = 0; user < 12; user++) {
      const { method, personas, judge } = await begun(name, 60, `user ${user}`)
      await playRounds(method, 10, judge)
      ranks.push(personas.filter((persona) => dot(persona, taste) > dot(personas[method.best()], taste)).length)
    }
    expect(mean(ranks)).toBeLessThan(12)
  },
)

test('neural methods leave no tensor behind', async () => {
  for (const name of ['pohf', 'id-tap']) {
    const { method, judge } = await begun(name, 20)
    await playRounds(method, 3, judge)
  }
  expect(loadedBackend().tf.memory().numTensors).toBe(0)
})

test('knockout keeps the winner, also after a tie and into the next query, and meets nobody twice', async () => {
  const { method } = await begun('knockout', 6)
  const verdicts = ['champion', 'tie', 'challenger', 'champion', 'champion'] as const
  let round = 0
  const pairs = await playRounds(method, 10, () => verdicts[round++])
  const [first, usurper] = [pairs[0].champion, pairs[2].challenger]
  expect(pairs.map(({ champion }) => champion)).toEqual([first, first, first, usurper, usurper])
  expect([first, ...pairs.map(({ challenger }) => challenger)].toSorted()).toEqual([0, 1, 2, 3, 4, 5])
  await method.begin(queryOf(1, embeddings[1]))
  expect((await method.propose())?.champion).toBe(usurper)
})

test('random plays no duel, and draws every persona about equally often', async () => {
  const { method } = await begun('random', 4)
  const counts = [0, 0, 0, 0]
  for (let index = 0; index < 1000; index++) {
    await method.begin(queryOf(index, embeddings[0]))
    counts[method.best()]++
  }
  expect(await method.propose()).toBeNull()
  expect(Math.min(...counts)).toBeGreaterThan(200)
})
