import { max, mean, min } from 'd3'
import { describe, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { startDriver } from '../../src-main/methods/driver.ts'
import { duelMethods } from '../../src-main/methods/index.ts'
import { loadedBackend } from '../../src-main/methods/backend/loaded.ts'
import { createMethod, duelMethodChoice, type MethodInput } from '../../src-main/methods/method-choice.ts'
import type { DuelMethod, DuelMethodDefinition, Pair } from '../../src-main/methods/types.ts'
import { dot } from '../../src-main/foundation/vectors.ts'
import { contextOf, judgeBy, playRounds, queryOf, unitVectors } from './synthetic-user.ts'
import { designSchema } from '../../src-main/studies/design.ts'
import { likebenchSpec } from '../../src-main/experiments/likebench/spec.ts'
import { duelRows, liveSpec, runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchLab } from '../support/scratch.ts'

// All that adding a method takes: its file, and its place in the list.
vi.mock('../../src-main/methods/index.ts', async (original) => {
  const listed = await original<{ duelMethods: DuelMethodDefinition[] }>()
  return { duelMethods: [...listed.duelMethods, (await import('./toy-method.ts')).inOrder] }
})

const size = 6
const [taste, ...embeddings] = unitVectors(4, size, 'taste and queries')

async function begun(input: MethodInput, arms: number, stream?: string) {
  const context = contextOf(arms, size, stream)
  const method = await createMethod(duelMethodChoice.parse(input), context)
  await method.begin(queryOf(0, embeddings[0]))
  return { method, personas: context.personas, judge: judgeBy(context.personas, taste) }
}

/** A method's defaults, each other value of each option that has few, and all of its switches turned at once. */
function variantsOf({ name, options }: DuelMethodDefinition): MethodInput[] {
  const fields = Object.entries(z.toJSONSchema(options, { io: 'input' }).properties ?? {}) as [
    string,
    { type?: string; enum?: unknown[]; default?: unknown },
  ][]
  const switches = fields.filter(([, { type }]) => type === 'boolean').map(([key, field]) => [key, !field.default])
  const values = fields.flatMap(([key, field]) =>
    (field.enum ?? []).filter((value: unknown) => value !== field.default).map((value: unknown) => [key, value]),
  )
  const changes = [
    [],
    ...[...switches, ...values].map((change) => [change]),
    ...(switches.length > 1 ? [switches] : []),
  ]
  return changes.map((change) => ({ name, ...Object.fromEntries(change) }))
}

const labelled = (choices: MethodInput[]) =>
  choices.map((choice) => [duelMethodChoice.parse(choice).label, choice] as const)
const choices = duelMethods.flatMap(variantsOf)
const duelling: MethodInput[] = []
for (const choice of choices) if (await (await begun(choice, 20)).method.propose()) duelling.push(choice)

describe.each(labelled(choices))('%s', (_, choice) => {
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

  test('gives reasons by which each of its choices comes first', async () => {
    const { method, judge } = await begun(choice, 20)
    for (let round = 0; round < 5; round++) {
      const pair = await method.propose()
      const chosen = { ...pair, ...(round > 0 && { returned: method.best() }) }
      const given = Object.entries(method.reasons ? chosen : {}).map(([role, arm]) => ({
        arm,
        ...method.reasons()[role],
      }))
      expect(given.filter(({ rule }) => !rule)).toEqual([])
      for (const { arm, score } of given.filter(({ score }) => score))
        expect(score.values[arm]).toBe((score.lowest ? min : max)(score.values))
      if (pair) await method.observe(pair, judge(pair))
    }
  })

  test('reaches the same state from stored verdicts, however often it was asked for a pair', async () => {
    const [played, resumed] = [await begun(choice, 20), await begun(choice, 20)]
    for (const pair of await playRounds(played.method, 3, played.judge))
      await resumed.method.observe(pair, played.judge(pair))
    await resumed.method.propose()
    expect(await carryOn(resumed.method, played.judge)).toEqual(await carryOn(played.method, played.judge))
  })
})

describe.each(labelled(duelling))('%s in duels', (_, choice) => {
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
  for (const { name } of duelMethods.filter(({ neural }) => neural)) {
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

test('a method that is listed plays in a run, and can be chosen for LikeBench and for a study', async () => {
  await useFakeServer()
  const lab = scratchLab()
  const run = await runSpec(lab, liveSpec({ methods: ['in-order'], rounds: 9 }))
  expect(run).toMatchObject({ status: 'finished', cause: null })
  // Two users with two queries each. Six personas take five duels.
  const played = { label: 'in-order', cause: null, duels: 5, generations: 6 }
  expect(duelRows(lab.db, run.id).answers).toMatchObject([played, played, played, played])

  const method = { name: 'in-order' }
  expect(
    likebenchSpec.parse({ kind: 'likebench', assistants: [{ model: 'any', mode: 'duels', method }] }).assistants,
  ).toMatchObject([{ method }])
  const design = { conditions: [method], prompts: ['a'], testPrompts: ['b'], consent: 'I agree.' }
  expect(designSchema.parse(design).conditions).toMatchObject([method])
})

test('a driver plays the same duels when everything in and out of it is cloned, as between processes', async () => {
  async function play(pass: <Value>(value: Value) => Value) {
    const context = contextOf(20, size)
    const driver = await startDriver(pass([{ choice: duelMethodChoice.parse('id-tap'), context, shuffle: true }]))
    const seen: unknown[] = []
    const { rounds, returned, paid } = pass(
      await driver.play(pass({ index: 0, input: '', embedding: embeddings[0], rounds: 3 }), {
        read: async (arm) => `response ${pass(arm)}`,
        compare: async (duel) => pass({ choice: pass(duel).first > duel.second ? 'first' : 'second' } as const),
        onState: (state) => seen.push(pass(state)),
      }),
    )
    return { pairs: rounds.map(({ champion, challenger }) => [champion, challenger]), returned, paid, seen }
  }
  const direct = await play((value) => value)
  expect(direct.pairs).toHaveLength(3)
  expect(await play(structuredClone)).toEqual(direct)
})
