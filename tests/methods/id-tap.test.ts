import { mean, range, sum } from 'd3'
import { expect, test } from 'vitest'
import { createMethod, duelMethodChoice } from '../../src-main/methods/method-choice.ts'
import { dot, unit } from '../../src-main/foundation/vectors.ts'
import { denseExplore } from './explorer/dense-explorer.ts'
import { contextOf, judgeBy, largestDifference, playRounds, queryOf, unitVectors } from './synthetic-user.ts'

const [taste, topic, detail, otherTopic] = unitVectors(4, 8, 'vectors')
const relatedTopic = unit(topic.map((value, index) => value + 0.2 * detail[index]))

async function afterOneQuery(options: object, stream?: string) {
  const context = contextOf(40, 8, stream)
  const method = await createMethod(duelMethodChoice.parse({ name: 'id-tap', ...options }), context)
  const judge = judgeBy(context.personas, taste)
  await method.begin(queryOf(0, topic))
  const pairs = await playRounds(method, 10, judge)
  const wins = pairs.map((pair) =>
    judge(pair) === 'champion'
      ? { winner: pair.champion, loser: pair.challenger, count: 1 }
      : { winner: pair.challenger, loser: pair.champion, count: 1 },
  )
  return { method, judge, wins, personas: context.personas }
}

test('the challenger has the least squared gap per gain, and the explanation shows those figures', async () => {
  const { method, wins } = await afterOneQuery({})
  const { champion, challenger } = (await method.propose())!
  const { utility, explorer } = method.explain!()
  const dense = denseExplore(40, wins, champion)
  const gain = dense.gain.map((value) => Math.max(value / Math.max(...dense.gain), 1e-8))
  const ratios = utility.map((value, arm) =>
    arm === champion ? Infinity : (utility[champion] - value) ** 2 / gain[arm],
  )

  expect(sum(utility)).toBeCloseTo(1, 9)
  expect(champion).toBe(utility.indexOf(Math.max(...utility)))
  expect(challenger).toBe(ratios.indexOf(Math.min(...ratios)))
  expect(explorer!.gap).toEqual(utility.map((value) => utility[champion] - value))
  expect(largestDifference(explorer!.gain, gain)).toBeLessThan(1e-8)
  expect(largestDifference(explorer!.strength, dense.theta)).toBeLessThan(1e-8)
  expect(new Set(explorer!.inherited)).toEqual(new Set([0]))
})

test('neural history makes the first champion of a related query a good one', async () => {
  async function meanRank(neuralHistory: boolean) {
    const ranks = []
    for (const user of range(12)) {
      const { method, personas } = await afterOneQuery({ neuralHistory }, `user ${user}`)
      await method.begin(queryOf(1, relatedTopic))
      ranks.push(personas.filter((persona) => dot(persona, taste) > dot(personas[method.best()], taste)).length)
    }
    return mean(ranks)
  }
  // A blind choice among 40 has a mean rank of 19.5.
  expect(await meanRank(true)).toBeLessThan(5)
  expect(await meanRank(false)).toBeGreaterThan(12)
})

test('the warm start hands earlier wins to the explorer, weighted by how related the queries are', async () => {
  for (const next of [relatedTopic, otherTopic]) {
    const { method, wins } = await afterOneQuery({})
    await method.begin(queryOf(1, next))
    const count = 1 / (1 + Math.exp(-6 * (Math.max(0, dot(topic, next)) - 0.8)))
    const { theta } = denseExplore(
      40,
      wins.map((win) => ({ ...win, count })),
      0,
    )
    const { inherited, strength } = method.explain!().explorer!
    expect(largestDifference(inherited, theta)).toBeLessThan(1e-6)
    expect(strength).toEqual(inherited)
    expect(Math.max(...inherited) > 0.4).toBe(next === relatedTopic)
  }
})

test('inherited wins are not handed on a second time', async () => {
  const { method } = await afterOneQuery({})
  const direct = method.copy()
  await method.begin(queryOf(1, otherTopic))
  for (const each of [method, direct]) await each.begin(queryOf(2, topic))
  expect(method.explain!().explorer!.inherited).toEqual(direct.explain!().explorer!.inherited)
})

test('the warm start changes who is challenged on a related query, and can be switched off', async () => {
  const runs = []
  for (const warmStart of [true, false]) {
    const { method, judge, wins } = await afterOneQuery({ warmStart })
    await method.begin(queryOf(1, relatedTopic))
    runs.push({ wins, strength: method.explain!().explorer!.strength, pairs: await playRounds(method, 10, judge) })
  }
  const [warm, cold] = runs
  expect(warm.wins).toEqual(cold.wins)
  expect(new Set(cold.strength)).toEqual(new Set([0]))
  expect(warm.pairs).not.toEqual(cold.pairs)
})

test.each([true, false])('utilities depend on the query only if contextual (%s)', async (contextual) => {
  const { method } = await afterOneQuery({ contextual })
  const before = method.explain!().utility
  await method.begin(queryOf(1, otherTopic))
  expect(largestDifference(method.explain!().utility, before) > 0).toBe(contextual)
})

test('a tie is half a win each, and draws the two utilities together', async () => {
  const method = await createMethod(duelMethodChoice.parse('id-tap'), contextOf(40, 8))
  await method.begin(queryOf(0, topic))
  const { gap } = method.explain!().explorer!
  const pair = { champion: method.best(), challenger: gap.indexOf(Math.max(...gap)) }
  await method.observe(pair, 'tie')
  const { utility, explorer } = method.explain!()
  expect(Math.abs(utility[pair.champion] - utility[pair.challenger])).toBeLessThan(gap[pair.challenger] / 2)
  expect(largestDifference(explorer!.strength, Array(40).fill(0))).toBeLessThan(1e-9)
})

test.each([
  ['fast', 7],
  ['fast', 1030],
  ['paper', 7],
])('%s training unseats a champion that has just lost, with embeddings of %i values', async (training, size) => {
  const method = await createMethod(duelMethodChoice.parse({ name: 'id-tap', training }), contextOf(40, size))
  await method.begin(queryOf(0, unitVectors(1, size, 'query')[0]))
  const [{ champion, challenger }] = await playRounds(method, 1, () => 'challenger')
  const { utility } = method.explain!()
  expect(utility[challenger]).toBeGreaterThan(utility[champion])
})

test('each constant acts where the paper has it', async () => {
  const explained = async (options: object) => {
    const { method, wins } = await afterOneQuery({ challenger: 'random', ...options })
    return { method, wins, ...method.explain!()! }
  }
  const [paper, halved] = [await explained({}), await explained({ temperature: 2.25 })]
  const squares = paper.utility.map((value) => value ** 2)
  expect(
    largestDifference(
      halved.utility,
      squares.map((value) => value / sum(squares)),
    ),
  ).toBeLessThan(1e-9)

  expect((await explained({ learningRate: 0.01 })).utility).toEqual(paper.utility)
  expect((await explained({ learningRate: 0.001 })).utility).not.toEqual(paper.utility)

  const { method, wins } = await explained({ smoothing: 2, warmStartSlope: 3, warmStartMidpoint: 0.4 })
  await method.begin(queryOf(1, relatedTopic))
  const count = 1 / (1 + Math.exp(-3 * (dot(topic, relatedTopic) - 0.4)))
  const { theta } = denseExplore(
    40,
    wins.map((win) => ({ ...win, count })),
    method.best(),
    2,
  )
  expect(largestDifference(method.explain!()!.explorer!.strength, theta)).toBeLessThan(1e-6)
})
