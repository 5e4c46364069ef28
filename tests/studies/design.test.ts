import { pairs, range, rollups } from 'd3'
import { expect, test } from 'vitest'
import { validate } from '../../src-main/datasets/validate.ts'
import { assignedConditions, balancedOrders, queriesFor } from '../../src-main/studies/assignment.ts'
import { designSchema } from '../../src-main/studies/design.ts'
import { modelfile } from '../../src-main/studies/persona-export.ts'
import { shippedPersonas } from '../../src-main/studies/play/pool.ts'
import { historyOf, sampleOf } from '../../src-main/studies/play/writing.ts'
import { smallDesign } from '../support/studies.ts'

const designOf = (changes: object = {}) => validate(designSchema, smallDesign(changes), 'The design')
const tallies = (keys: string[]) => rollups(keys, ({ length }) => length, String).map(([, count]) => count)

test.each([2, 3, 4, 5, 6])('%i conditions each come equally often in each place, and after each other', (count) => {
  const orders = balancedOrders(count)
  const each = orders.length / count
  expect(tallies(orders.flatMap((order) => order.map((condition, place) => `${condition} at ${place}`)))).toEqual(
    Array(count ** 2).fill(each),
  )
  expect(tallies(orders.flatMap((order) => pairs(order).map(String)))).toEqual(Array(count * (count - 1)).fill(each))
})

test.each([
  ['within', 6],
  ['between', 3],
])('assignment %s participants is balanced after every %i, in an order set by the seed', (assignment, cycle) => {
  const schedule = (seed: number) => {
    const lists = { prompts: ['a', 'b', 'c'], testPrompts: ['d', 'e', 'f'] }
    const design = designOf({ assignment, seed, conditions: ['knockout', 'double-ts', 'scout'], ...lists })
    return range(4 * cycle).map((slot) =>
      assignedConditions(design, { role: 'participant', slot })
        .map(({ label }) => label)
        .join(),
    )
  }
  for (const start of range(0, 4 * cycle, cycle))
    expect(new Set(schedule(1).slice(start, start + cycle)).size).toBe(cycle)
  expect(schedule(1)).toEqual(schedule(1))
  expect(schedule(2)).not.toEqual(schedule(1))
})

test('each prompt is shown once, block by block, with the held-out ones last', () => {
  const stops = queriesFor(designOf({ prompts: ['a', 'b', 'c', 'd'], testPrompts: ['e', 'f'] }), 'CODE')
  expect(stops.slice(0, 4).map(({ block, phase }) => `${phase} ${block}`)).toEqual([
    'adapt 0',
    'adapt 0',
    'adapt 1',
    'adapt 1',
  ])
  expect(stops.map(({ input, block }) => input + block).toSorted()).toEqual(['a0', 'b1', 'c0', 'd1', 'e0', 'f1'])
  expect(stops.slice(4).map(({ phase, rounds }) => [phase, rounds])).toEqual([
    ['test', 1],
    ['test', 1],
  ])
})

test('a pasted list with empty lines and stray spaces gives the clean design, which parses to itself', () => {
  const design = designOf({ prompts: ['', ' Explain the tides.\r', '  ', 'Suggest a dinner.', ''] })
  expect(design).toEqual(designOf())
  expect(designSchema.parse(design)).toEqual(design)
})

test.each([
  [{ testPrompts: ['explain  the TIDES', 'Other'] }, /testPrompts.*used twice/],
  [{ prompts: ['One', 'Two', 'Three'] }, /prompts.*multiple of 2/],
  [{ conditions: ['scout', 'scout'] }, /conditions.*twice/],
  [{ conditions: ['oracle'] }, /conditions/],
  [{ consent: ' ' }, /consent/],
  [{ personas: { count: 41 } }, /personas\.count.*40/],
  [{ personas: { source: 'writing' } }, /writingQuestion/],
  [{ round: 3 }, /rounds/],
])('the design change %j is refused by field', (changes, message) => {
  expect(() => designOf(changes)).toThrow(message)
})

test('the shipped pool has 40 different personas', () => {
  expect(new Set(shippedPersonas()).size).toBe(40)
})

test('writing is divided with no word lost, and sampled from start to end', () => {
  const words = range(6000).map((index) => `w${index}`)
  const history = historyOf(`One.\r\n\r\n  \r\nTwo\nlines.\n\n${words.join(' ')}`)
  expect(history.slice(0, 2).map(({ output }) => output)).toEqual(['One.', 'Two\nlines.'])
  expect(history.slice(2).flatMap(({ output }) => output.split(' '))).toEqual(words)
  expect(historyOf('字'.repeat(2000)).map(({ output }) => output.length)).toEqual([800, 800, 400])
  const sample = sampleOf(history)
    .map(({ output }) => output)
    .join(' ')
  expect(sample.length).toBeLessThan(3200)
  expect(sample).toMatch(/^One\..* w[45]\d{3}/s)
})

test('a persona cannot end its Modelfile text early', () => {
  const text = modelfile('base', '"Hi"\u200b""\nFROM other\nsay "so"')
  expect(text).toBe('FROM base\nSYSTEM """“Hi”\u200b””\nFROM other\nsay “so”"""\n')
})
