import { mean, randomNormal, range } from 'd3'
import { expect, test } from 'vitest'
import { pick, randomFor } from '../../../src-main/foundation/random.ts'
import { unit } from '../../../src-main/foundation/vectors.ts'
import { learnerOf, rememberedLessons, type Lesson } from '../../../src-main/methods/scout/learner.ts'
import { learnerAfter, rankOf, type Request } from '../../support/simulated-choices.ts'

const vocabulary = range(200).map((i) => `word${i}`)

/** Forty personas, each with a usual length and share of bullet points, of which its embedding says nothing. */
function poolOf(seed: number) {
  const random = randomFor('pool', seed)
  const normal = randomNormal.source(random)()
  const manners = range(40).map(() => ({ length: 3.6 + 0.6 * normal(), bullets: random() }))
  const write = ({ length, bullets }: (typeof manners)[number]) =>
    range(Math.ceil(Math.exp(length + 0.2 * normal())))
      .map((i) => (i % 5 > 0 ? ' ' : random() < bullets ? '\n- ' : '\n') + pick(vocabulary, random))
      .join('')
  return {
    personas: manners.map(() => unit(range(16).map(() => normal()))),
    requests: (count: number, liking: (text: string) => number): Request[] =>
      range(count).map(() => {
        const replies = manners.map(write)
        return { input: `Request ${random()}`, replies, liked: replies.map(liking) }
      }),
  }
}

const shorter = (text: string) => -text.length
const bulleted = (text: string) => text.split('\n- ').length / text.split('\n').length

test.each([
  ['short replies', shorter],
  ['long replies', (text: string) => text.length],
  ['bullet points', bulleted],
])('after 20 choices, one generation for a new request suits a taste for %s', (_, liking) => {
  const people = range(4).map((seed) => {
    const { personas, requests } = poolOf(seed)
    const learner = learnerAfter(personas, requests(5, liking))
    const fresh = requests(5, liking)
    const bestOfFour = ({ input, replies }: Request) =>
      learner.best(
        input,
        range(4).map((arm) => ({ arm, text: replies[arm] })),
      )!
    expect(learner.choices).toBe(20)
    return {
      one: mean(fresh, (request) => rankOf(request, learner.favourites(1)[0]))!,
      gainOfFour: mean(
        fresh,
        (request) => rankOf(request, bestOfFour(request)) - mean(range(4), (arm) => rankOf(request, arm))!,
      )!,
    }
  })
  expect(mean(people, ({ one }) => one)).toBeGreaterThanOrEqual(0.75)
  expect(mean(people, ({ gainOfFour }) => gainOfFour)).toBeGreaterThan(0.1)
})

test('it names a taste for length after 20 choices and one for layout after 60, and seldom one that is not there', () => {
  const said = (liking: (text: string) => number, count: number) => {
    const pool = poolOf(1)
    return learnerAfter(pool.personas, pool.requests(count, liking))
      .opinions()
      .map(({ text }) => text)
  }
  expect(said(shorter, 5)).toEqual(['You prefer shorter replies.'])
  expect(said(bulleted, 15)).toContain('You prefer replies with more bullet points.')
  const misjudged = range(10).filter((person) => said(randomFor('whim', person), 5).length > 0)
  expect(misjudged.length).toBeLessThanOrEqual(2)
})

const { personas, requests } = poolOf(0)
const learn = (lessons: Lesson[]) => learnerOf({ personas, history: [] }, lessons)
const lessonOf = (input: string, verdict: 'champion' | 'challenger' | 'none'): Lesson => ({
  input,
  replies: ['Yes.', 'Yes, and here is a great deal more about why that is so.'].map((text, arm) => ({ arm, text })),
  duels: [{ champion: 0, challenger: 1, verdict }],
})

test('with no choice, or only skipped ones, it claims nothing', () => {
  for (const learner of [learn([]), learn([lessonOf('Is it?', 'none')])])
    expect([learner.choices, learner.opinions()]).toEqual([0, []])
})

test('failed replies are never the best, and never compared', () => {
  const replies = [null, 'Fine.', null].map((text, arm) => ({ arm, text }))
  expect(learn([]).best('Well?', replies)).toBe(1)
  expect(learn([]).best('Well?', [replies[0]])).toBeNull()
  expect(learn([]).nextPair({ input: 'Well?', replies, duels: [] })).toBeNull()
})

test("a lesson's choices count once, whether or not the learner has it already", () => {
  const [{ input, replies }] = requests(1, shorter)
  const duels = [{ champion: 0, challenger: 1, verdict: 'challenger' as const }]
  const lesson = { input, replies: range(6).map((arm) => ({ arm, text: replies[arm] })), duels }
  const other = lessonOf('Is it?', 'champion')
  expect(learn([lesson, other]).nextPair(lesson)).toEqual(learn([other]).nextPair(lesson))
})

test('a request teaches less if it is like one already compared, or has a very short reply', () => {
  const learner = learn([lessonOf('How do I boil an egg?', 'champion')])
  const long = vocabulary.slice(0, 60).join(' ')
  expect(learner.wouldTeach('Plan my week', long)).toBe(1)
  expect(learner.wouldTeach('How do I fry an egg?', long)).toBeLessThan(0.5)
  expect(learner.wouldTeach('Plan my week', 'No.')).toBeLessThan(0.1)
})

test('old lessons are forgotten, and their choices still counted', () => {
  const [old, recent] = (['champion', 'challenger'] as const).map((verdict) =>
    range(rememberedLessons).map((i) => lessonOf(`Request ${i}`, verdict)),
  )
  const learner = learn([...old, ...recent])
  expect([learner.choices, learner.favourites(1), learn(old).favourites(1)]).toEqual([2 * rememberedLessons, [1], [0]])
  expect(learner.opinions()).toEqual(learn(recent).opinions())
})
