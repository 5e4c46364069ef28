import { range } from 'd3'
import { expect, test } from 'vitest'
import { hashOf } from '../../../src-main/foundation/hash.ts'
import { loadCohort } from '../../../src-main/experiments/likebench/cohort/file.ts'
import { sampleOutline } from '../../../src-main/experiments/likebench/cohort/sampler.ts'
import { metrics } from '../../../src-main/experiments/likebench/cohort/types.ts'

const cohort = await loadCohort()
const { profiles } = cohort
const priorsOf = (type: string) => profiles.filter((profile) => profile.type === type).flatMap(({ priors }) => priors)

test('fifty profiles alternate by type, with ten priors each, and are labelled fictional and model-written', () => {
  expect(profiles.map(({ type }) => type)).toEqual(range(25).flatMap(() => ['social', 'anti-social']))
  expect(profiles.map(({ priors }) => priors.length)).toEqual(Array(50).fill(10))
  expect(cohort.source).toMatch(/Fictional.*model-written/)
})

test("traits, style, interests and demographics are the sampler's", () => {
  expect(profiles).toMatchObject(range(50).map((index) => sampleOutline(cohort.seed!, index)))
})

test('edition 1 stays as released, so that scores remain comparable', () => {
  expect([cohort.edition, hashOf(profiles)]).toEqual([1, 'cec1e56cdb8fc44f27aebd557b020d77'])
})

test('each person has a first name of their own and a whole life story', () => {
  expect(new Set(profiles.map(({ name }) => name)).size).toBe(50)
  for (const { name, knowledge, behaviors, motivations, lifeEvents, relationships } of profiles) {
    expect(name).toMatch(/^\S+$/)
    expect([knowledge, behaviors, motivations, lifeEvents, relationships].every((items) => items.length >= 2)).toBe(
      true,
    )
  }
})

test('no summary, agenda or disclosure is used twice', () => {
  const sentences = profiles.flatMap(({ summary, priors }) => [
    summary,
    ...priors.flatMap(({ agenda, disclosures }) => [agenda, ...disclosures.map(({ fact }) => fact)]),
  ])
  expect(sentences.filter((sentence, index) => sentences.indexOf(sentence) !== index)).toEqual([])
})

test('social sessions disclose early and keep their course', () => {
  for (const { disclosures, twists } of priorsOf('social')) {
    expect(Math.max(...disclosures.map(({ turn }) => turn))).toBeOneOf([1, 2, 3])
    expect(twists).toEqual([])
  }
})

test('anti-social sessions hold something back, and all but one take a contrarian or surprising turn', () => {
  for (const { disclosures } of priorsOf('anti-social')) {
    expect(Math.max(...disclosures.map(({ turn }) => turn))).toBeOneOf([4, 5])
  }
  const kinds = priorsOf('anti-social').flatMap(({ twists }) => twists[0]?.kind ?? [])
  expect(kinds.length).toBe(249)
  expect(new Set(kinds)).toEqual(new Set(['contrarian', 'surprise']))
})

test("each profile's priors target all seven metrics, and callback only where there is one", () => {
  for (const { priors } of profiles) {
    expect(new Set(priors.flatMap((prior) => prior.metrics))).toEqual(new Set(metrics))
    for (const prior of priors) expect(prior.metrics.includes('callback')).toBe(prior.callbacks.length > 0)
  }
})
