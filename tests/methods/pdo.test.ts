import { maxIndex, mean, range } from 'd3'
import { expect, test } from 'vitest'
import { dot } from '../../src-main/foundation/vectors.ts'
import { createMethod, duelMethodChoice } from '../../src-main/methods/method-choice.ts'
import { planSpec } from '../../src-main/runs/plan.ts'
import { generatedBank, runSpec, writeJson } from '../support/experiments.ts'
import { scratchLab } from '../support/scratch.ts'
import { contextOf, judgeBy, playRounds, queryOf, unitVectors } from './synthetic-user.ts'

const [taste, embedding] = unitVectors(2, 6, 'taste and query')

async function begun(stream: string) {
  const context = contextOf(60, 6, stream)
  const method = await createMethod(duelMethodChoice.parse('pdo'), context)
  await method.begin(queryOf(0, embedding))
  return { method, personas: context.personas }
}

test('pdo draws two of four different networks, and returns the favourite of their mean', async () => {
  const { method } = await begun('user')
  const drawn = new Map<string, number[]>()
  // With no verdict nothing is learned, so each round shows two of the same four.
  for (let round = 0; round < 30; round++) {
    const { champion, challenger } = method.reasons()
    const pair = await method.propose()
    expect(challenger.score.values[pair.challenger]).not.toBe(champion.score.values[pair.challenger])
    drawn.set(champion.score.values.join(), champion.score.values)
    await method.observe(pair, 'none')
  }
  expect(drawn.size).toBe(4)
  expect(method.best()).toBe(maxIndex(range(60), (arm) => mean(drawn.values(), (utility) => utility[arm])))
})

test('pdo ends among the best fifth of 60 personas after ten duels', async () => {
  const ranks = []
  for (const user of range(6)) {
    const { method, personas } = await begun(`user ${user}`)
    await playRounds(method, 10, judgeBy(personas, taste))
    ranks.push(personas.filter((persona) => dot(persona, taste) > dot(personas[method.best()], taste)).length)
  }
  expect(mean(ranks)).toBeLessThan(12)
})

test("a plan counts each network's updates by recipe, adds their time, and leaves out stored trials", async () => {
  const lab = scratchLab()
  const data = { bank: writeJson(lab.folder, 'bank.json', generatedBank({ users: 2, queries: 3 })) }
  const spec = { kind: 'duels', data, rounds: 2, methods: ['knockout', 'pdo', { name: 'id-tap', training: 'paper' }] }
  const plan = await planSpec(lab, spec, { pilot: true })
  expect(plan.training).toMatchObject([
    { recipe: 'fast', updates: 48 },
    { recipe: 'paper', updates: 12 },
  ])
  expect(Math.min(...plan.training.map(({ seconds }) => seconds))).toBeGreaterThan(0)
  expect(plan.hours * 3600).toBeCloseTo(plan.training[0].seconds + plan.training[1].seconds)
  await runSpec(lab, { ...spec, methods: ['pdo'] })
  expect(await planSpec(lab, spec, { pilot: false })).toMatchObject({
    hours: null,
    training: [{ recipe: 'paper', updates: 12, seconds: null }],
  })
})
