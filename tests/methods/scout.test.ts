import { mean, randomNormal, range, sum } from 'd3'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { rouge } from '../../src-main/metrics/rouge/rouge.ts'
import { readBank } from '../../src-main/datasets/bank.ts'
import { playQuery, type QueryPlan } from '../../src-main/methods/loop.ts'
import { duelMethodChoice, expectedDuels } from '../../src-main/methods/method-choice.ts'
import { scout, type ScoutOptions } from '../../src-main/methods/scout.ts'
import type { DuelMethod, Judge, MethodContext, PlayedRound } from '../../src-main/methods/types.ts'
import { pick, randomFor } from '../../src-main/foundation/random.ts'
import { unit } from '../../src-main/foundation/vectors.ts'
import { perUser, playBank } from '../support/bank-play.ts'
import { sharedPath, withoutShared } from '../support/shared.ts'

type Writer = (arm: number, query: number) => string | null

function personasOf(count: number) {
  const normal = randomNormal.source(randomFor('personas', count))()
  return range(count).map(() => unit(range(8).map(() => normal())))
}

function start(arms: number, options: Partial<ScoutOptions> = {}, context: Partial<MethodContext> = {}) {
  const base = { personas: personasOf(arms), history: [], rounds: 10, stream: 'test' }
  return scout.create({ ...base, ...context }, scout.options.parse(options))
}

const vocabulary = range(60).map((i) => `word${i}`)

function words(count: number, ...purpose: (string | number)[]) {
  const random = randomFor('words', ...purpose)
  return range(count).map(() => pick(vocabulary, random))
}

/** From 5 to 64 words, unrelated to the persona. */
const babble = (arm: number, query: number) =>
  words(5 + Math.floor(60 * randomFor('length', arm, query)()), arm, query).join(' ')

const liking = (utility: (text: string) => number): Judge => ({
  compare: async ({ first, second }) => ({ choice: utility(first) > utility(second) ? 'first' : 'second' }),
})
const longer = liking((text) => text.length)

function play(
  method: DuelMethod,
  index: number,
  write: Writer = babble,
  rest: Partial<QueryPlan> & { judge?: Judge } = {},
) {
  const { judge = longer, ...changes } = rest
  const plan = { index, input: 'A question', embedding: unit([1]), rounds: 10, ...changes }
  return playQuery(method, 'test', plan, { read: async (arm) => write(arm, index), compare: judge.compare })
}

const moves = (rounds: PlayedRound[]) => rounds.map((round) => ({ ...round, algorithmMilliseconds: 0 }))

test('it keeps to its budget and returns a response that exists, whatever the pool, rounds and failures', async () => {
  const cases = fc.record({
    arms: fc.integer({ min: 1, max: 30 }),
    generations: fc.integer({ min: 1, max: 22 }),
    rounds: fc.integer({ min: 0, max: 10 }),
    failing: fc.constantFrom(0, 0.3, 0.9, 1),
  })
  const holds = fc.asyncProperty(cases, async ({ arms, generations, rounds, failing }) => {
    const method = start(arms, { generations }, { rounds })
    const write: Writer = (arm, query) => (randomFor('fails', arm, query)() < failing ? null : babble(arm, query))
    for (const query of [0, 1]) {
      const played = await play(method, query, write, { rounds })
      expect(played.paid).toHaveLength(Math.min(arms, generations))
      expect(write(played.returned, query) !== null).toBe(played.paid.some((arm) => write(arm, query) !== null))
      expect(played.rounds.filter(({ verdict }) => verdict === 'none')).toEqual([])
      expect(method.explain!().utility.filter(Number.isFinite)).toHaveLength(arms)
    }
  })
  await fc.assert(holds, { seed: 1, numRuns: 60 })
})

test('it asks for a wave of responses at once, and for each response once', async () => {
  const waves: number[][] = [[]]
  const read = async (arm: number) => {
    waves.at(-1)!.push(arm)
    await Promise.resolve()
    if (waves.at(-1)!.length > 0) waves.push([])
    return babble(arm, 0)
  }
  const method = start(60)
  await method.begin({ index: 0, input: '', embedding: unit([1]), read })
  for (let round = 0; round < 10; round++) await method.observe((await method.propose())!, 'champion')
  expect(waves.map((wave) => wave.length)).toEqual([12, 2, 2, 2, 2, 0])
  expect(new Set(waves.flat()).size).toBe(20)
})

test('a replay of stored rounds goes on as the uninterrupted run did', async () => {
  const [whole, resumed] = [start(50), start(50)]
  const expected = [await play(whole, 0), await play(whole, 1), await play(whole, 2)]
  const stored = [expected[0].rounds, expected[1].rounds.slice(0, 3), []]
  for (const query of [0, 1, 2]) {
    const played = await play(resumed, query, babble, { stored: stored[query] })
    expect(moves(played.rounds)).toEqual(moves(expected[query].rounds))
  }
})

test('it learns from a stored pair that it had not read, and counts it against the budget', async () => {
  const method = start(50)
  const seen = new Set<number>()
  const read = async (arm: number) => babble(seen.add(arm) && arm, 0)
  await method.begin({ index: 0, input: '', embedding: unit([1]), read })
  const stranger = range(50).find((arm) => !seen.has(arm))!
  await method.observe({ champion: method.best(), challenger: stranger }, 'challenger')
  expect(method.best()).toBe(stranger)
  for (let round = 1; round < 10; round++) await method.observe((await method.propose())!, 'champion')
  expect(seen.size).toBe(20)
})

test('a copy can take the other verdict and leave the original as it was', async () => {
  const method = start(50)
  const look: DuelMethod[] = []
  const judge: Judge = { compare: (duel) => (look.push(method.copy()), longer.compare(duel)) }
  const played = await play(method, 0, babble, { judge })
  const { champion, challenger } = played.rounds[0]
  const [won, lost] = [look[0], look[0].copy()]
  await won.observe({ champion, challenger }, 'champion')
  await lost.observe({ champion, challenger }, 'challenger')
  expect([won.best(), lost.best()]).toEqual([champion, challenger])

  const plain = start(50)
  await play(plain, 0)
  await play(lost, 1)
  expect(moves((await play(method, 1)).rounds)).toEqual(moves((await play(plain, 1)).rounds))
})

test('"none" teaches nothing, and no pair is offered twice', async () => {
  const [method, unjudged] = [start(4), start(4)]
  const judge: Judge = { compare: async () => ({ choice: 'none', cause: 'skipped' }) }
  const { rounds } = await play(method, 0, babble, { judge })
  await play(unjudged, 0, babble, { rounds: 0 })
  const pairs = rounds.map(({ champion, challenger }) => [champion, challenger].toSorted().join(''))
  expect(pairs.toSorted()).toEqual(['01', '02', '03', '12', '13', '23'])
  expect(method.explain!()).toEqual(unjudged.explain!())
})

test('a tie draws the two responses together', async () => {
  const method = start(8)
  await play(method, 0, babble, { rounds: 0 })
  const pair = (await method.propose())!
  const lead = () => method.explain!().utility[pair.champion] - method.explain!().utility[pair.challenger]
  const before = lead()
  await method.observe(pair, 'tie')
  expect(Math.abs(lead())).toBeLessThan(before / 2)
})

test('identical responses never meet, and count as one rival', async () => {
  const { rounds } = await play(start(30), 0, (arm) => ['Yes.', 'No, never.', ''][arm % 3])
  const pairs = rounds.map(({ champion, challenger }) => [champion % 3, challenger % 3].toSorted().join(''))
  expect(pairs.toSorted()).toEqual(['01', '02', '12'])
  expect((await play(start(30), 0, () => 'Yes.')).rounds).toEqual([])
})

test.each([
  [
    'the sun rises over green hills',
    'the sun sets over green hills',
    'the sun rises over blue water',
    'tax forms are due by May',
  ],
  ['太阳从绿色的山上升起', '太阳从绿色的山上落下', '太阳从蓝色的海面升起', '请在五月之前提交税表'],
])('before any duel it returns the response that agrees most with the rest: %s', async (...texts) => {
  expect((await play(start(4), 0, (arm) => texts[3 - arm], { rounds: 0 })).returned).toBe(3)
})

test("before any duel it leans to the layout of the user's history", async () => {
  const texts = ['pears and plums and figs', '- pears and\n- plums and\n- figs']
  for (const [arm, output] of ['We sell tea.', '- tea\n- milk\n- jam'].entries()) {
    const method = start(2, {}, { history: [{ input: 'List', output }] })
    expect((await play(method, 0, (writer) => texts[writer], { rounds: 0 })).returned).toBe(arm)
  }
})

const bold = (arm: number, query: number) =>
  words(30, arm, query)
    .map((word, i) => (i < 20 * randomFor('bold', arm, query)() ? `**${word}**` : word))
    .join(' ')

test.each([
  ['short answers', babble, (text: string) => -text.length],
  ['long answers', babble, (text: string) => text.length],
  ['bold type', bold, (text: string) => text.split('**').length],
])('it learns a taste for %s, and applies it to a new query before any duel', async (_, write, utility) => {
  const method = start(20)
  for (const query of range(3)) await play(method, query, write, { judge: liking(utility) })
  const ranks = []
  for (const query of range(3, 9)) {
    const { returned } = await play(method, query, write, { rounds: 0 })
    ranks.push(range(20).filter((arm) => utility(write(arm, query)) > utility(write(returned, query))).length)
  }
  // A blind pick would have 9.5 better responses above it.
  expect(mean(ranks)).toBeLessThan(2.5)
})

test('it finds the response nearest a hidden ideal, among more rivals than it has duels', async () => {
  let found = 0
  for (const query of range(10)) {
    const write = (arm: number) => [...words(12, 'school', arm % 4, query), ...words(8, arm, query)].join(' ')
    const ideal = write(query)
    const judge = liking((text) => rouge(ideal, text, { stem: false, tokenizer: 'unicode' }).rouge1.f)
    if ((await play(start(20), query, write, { judge })).returned === query) found++
  }
  // A knockout meets 11 of the 20.
  expect(found).toBeGreaterThanOrEqual(9)
})

test('it comes to read the personas that are like those whose responses won', async () => {
  const personas = personasOf(300)
  const write = (arm: number, query: number) => words(Math.round(40 + 35 * personas[arm][0]), arm, query).join(' ')
  const method = start(300)
  for (const query of range(3)) await play(method, query, write)
  const { paid } = await play(method, 3, write)
  const bestTenth = personas.map(([trait]) => trait).toSorted((a, b) => b - a)[30]
  // Reading at random would find 2.
  expect(sum(paid, (arm) => Number(personas[arm][0] > bestTenth))).toBeGreaterThanOrEqual(8)
})

test('it stops early only when asked to, and then with the same answer', async () => {
  const [patient, hasty] = [start(20), start(20, { confidence: 0.8 })]
  const write = (arm: number, query: number) => words(3 + 8 * ((arm + query) % 20) ** 1.2, arm, query).join(' ')
  const judge = liking((text) => -text.length)
  const duels = { patient: 0, hasty: 0 }
  for (const query of range(5)) {
    const [full, short] = [await play(patient, query, write, { judge }), await play(hasty, query, write, { judge })]
    expect(short.returned).toBe(full.returned)
    duels.patient += full.rounds.length
    duels.hasty += short.rounds.length
  }
  expect(duels.patient).toBe(50)
  expect(duels.hasty).toBeLessThan(30)
})

test('when it stops early, it returns its leader among all that it has read', async () => {
  const hasty = start(60, { confidence: 0.6 })
  let overtaken = 0
  for (const query of range(30)) {
    const { rounds, returned } = await play(hasty, query)
    expect(returned).toBe(hasty.best())
    if (rounds.length > 0 && rounds.at(-1)!.returned !== returned) overtaken++
  }
  expect(overtaken).toBeGreaterThan(0)
})

test.each([
  [0, 10, [0, 0, 0]],
  [1, 10, [1, 0, 0]],
  [5, 10, [2, 1, 1, 1, 0]],
  [20, 10, [3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 0]],
  [20, 2, [2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 0]],
])('a budget of %i with %i rounds is spent as planned, and it reads on afterwards', async (budget, rounds, duels) => {
  const method = start(30, { budget, generations: 8 }, { rounds })
  const played = []
  for (const query of duels.keys()) played.push(await play(method, query, babble, { rounds }))
  expect(played.map((query) => query.rounds.length)).toEqual(duels)
  expect(played.map(({ paid }) => paid.length)).toEqual(duels.map(() => 8))
  const choice = duelMethodChoice.parse({ name: 'scout', budget })
  expect(
    expectedDuels(
      choice,
      duels.map(() => rounds),
    ),
  ).toEqual(duels)
})

test('stored and undecided duels count against the budget, and those of a copy do not', async () => {
  const [whole, resumed] = [start(30, { budget: 5 }), start(30, { budget: 5 })]
  const judge: Judge = { compare: async () => ({ choice: 'none', cause: 'skipped' }) }
  const first = await play(whole, 0, babble, { judge })
  await play(resumed, 0, babble, { judge, stored: first.rounds.slice(0, 1) })
  for (const query of [1, 2, 3, 4]) {
    await play(resumed.copy(), query)
    const { rounds } = await play(resumed, query)
    expect(rounds).toHaveLength(query < 4 ? 1 : 0)
    expect(moves(rounds)).toEqual(moves((await play(whole, query)).rounds))
  }
})

test('a scout with no budget has the options, and so the identity, that it was released with', () => {
  for (const entry of ['scout', { name: 'scout', budget: null }]) {
    const { label, options } = duelMethodChoice.parse(entry)
    expect([label, JSON.stringify(options)]).toEqual(['scout', '{"generations":20,"confidence":1}'])
  }
  for (const budget of [-1, 2.5, '20'])
    expect(duelMethodChoice.safeParse({ name: 'scout', budget }).success).toBe(false)
})

test('with a budget of 0, the history decides between two schools of responses', async () => {
  const write = (arm: number, query: number) => {
    const text = [...words(12, 'school', arm % 2, query), ...words(4, arm, query)]
    return arm % 2 === 0 ? text.join(' ') : `- ${text.join('\n- ')}`
  }
  for (const school of [0, 1]) {
    const history = range(10, 14).map((query) => ({ input: '', output: write(school, query) }))
    const method = start(12, { budget: 0 }, { history })
    for (const query of range(3)) expect((await play(method, query, write)).returned % 2).toBe(school)
  }
})

test.skipIf(withoutShared)('on users of the shared bank that it was not tuned on, it beats a knockout', async () => {
  const whole = await readBank(sharedPath('data', 'banks', 'alpaca-styles.json'))
  const bank = { ...whole, users: whole.users.filter((_, user) => user % 4 === 1) }
  const score = async (method: string) => mean(perUser(await playBank(bank, method, { seeds: [1] })))!
  expect(await score('scout')).toBeGreaterThan(1.05 * (await score('knockout')))
})
