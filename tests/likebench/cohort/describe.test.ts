import { range } from 'd3'
import { expect, test } from 'vitest'
import { cuesAt, describePrior, describeProfile } from '../../../src-main/experiments/likebench/cohort/describe.ts'
import { loadCohort } from '../../../src-main/experiments/likebench/cohort/file.ts'
import { priorSchema } from '../../../src-main/experiments/likebench/cohort/schema.ts'
import { facets } from '../../../src-main/experiments/likebench/cohort/taxonomy.ts'
import { estimateTokens } from '../../../src-main/models/tokens.ts'

const { profiles } = await loadCohort()

const prior = priorSchema.parse({
  agenda: 'Plan a trip.',
  constraints: ['Be curt.'],
  disclosures: [
    { turn: 1, fact: 'You hate boats.' },
    { turn: 5, fact: 'It is a funeral.' },
  ],
  twists: [{ turn: 3, kind: 'contrarian', event: 'Refuse the train.' }],
  callbacks: [{ session: 1, topic: 'The lost passport.' }],
})

test('a brief description takes about 200 tokens', () => {
  expect(Math.max(...profiles.map((profile) => estimateTokens(describeProfile(profile, 'brief'))))).toBeLessThan(230)
})

test('a brief description has the most extreme facets, the style and the interests', () => {
  const middling = Object.fromEntries(facets.map(({ id }) => [id, 3]))
  const text = describeProfile(
    { ...profiles[0], facets: { ...middling, accountability: 1, anxiety: 5, wordplay: 2 } },
    'brief',
  )
  for (const part of [
    'Blames someone else',
    'Expects disaster',
    'Groans at puns',
    'one or two sentences',
    'Sourdough',
  ]) {
    expect(text).toContain(part)
  }
})

test('a full description has every facet and the life story, and nothing of the priors', () => {
  const profile = profiles[1]
  const text = describeProfile(profile, 'full')
  const { knowledge, behaviors, motivations, lifeEvents, relationships } = profile
  const levels = facets.map((facet) => facet.levels[profile.facets[facet.id] - 1])
  const parts = [levels, knowledge, behaviors, motivations, lifeEvents, relationships].flat()
  expect(parts.filter((part) => !text.includes(part))).toEqual([])
  expect(profile.priors.filter(({ agenda }) => text.includes(agenda))).toEqual([])
})

test("a session's description keeps disclosures and twists back", () => {
  expect(describePrior(prior)).toBe(
    'Agenda: Plan a trip.\nConstraints: Be curt.\nFrom earlier conversations: The lost passport.',
  )
})

test('each cue falls due once, with the first at the start and the last at the end, in a session of any length', () => {
  const [first, twist, last] = [
    'Reveal: You hate boats.',
    'Change course: Refuse the train.',
    'Reveal: It is a funeral.',
  ]
  const session = (turns: number) => range(1, turns + 1).map((turn) => cuesAt(prior, turn, turns))
  expect(session(5)).toEqual([[first], [], [twist], [], [last]])
  expect(session(3)).toEqual([[first], [twist], [last]])
  for (const turns of range(1, 12)) expect(session(turns).flat().sort()).toEqual([first, twist, last].sort())
})

test("a session's description names the metrics that it targets", () => {
  expect(describePrior({ ...prior, metrics: ['humor', 'callback'] })).toMatch(/to show: humor fit, callback$/)
})
