import { mean, range, rollup } from 'd3'
import { expect, test } from 'vitest'
import { affinity, sampleOutline, type Outline } from '../../../src-main/experiments/likebench/cohort/sampler.ts'
import { facets, taxonomy } from '../../../src-main/experiments/likebench/cohort/taxonomy.ts'

const outlines = range(2000).map((index) => sampleOutline(5, index))
const ofType = (type: string) => outlines.filter((outline) => outline.type === type)

function correlation(xs: number[], ys: number[]) {
  const covariance = (a: number[], b: number[]) => mean(a, (value, i) => value * b[i])! - mean(a)! * mean(b)!
  return covariance(xs, ys) / Math.sqrt(covariance(xs, xs) * covariance(ys, ys))
}

test("the taxonomy has the paper's seven traits, 35 facets, 175 distinct descriptions and nine style dimensions", () => {
  expect(taxonomy.traits.map((trait) => trait.facets.length)).toEqual([5, 5, 5, 5, 5, 5, 5])
  expect(facets.every(({ levels }) => levels.length === 5)).toBe(true)
  expect(new Set(facets.flatMap(({ levels }) => levels)).size).toBe(175)
  expect(taxonomy.style).toHaveLength(9)
  const named = [...taxonomy.traits, ...facets, ...taxonomy.style]
  expect(new Set(named.map(({ id }) => id)).size).toBe(51)
  expect(new Set(named.map(({ name }) => name)).size).toBe(51)
})

test('archetypes and interests refer only to what the taxonomy holds', () => {
  const options = taxonomy.style.flatMap(({ id, options }) => Object.keys(options).map((option) => `${id} ${option}`))
  const known = new Set([...[...taxonomy.traits, ...facets].map(({ id }) => id), ...options])
  const used = [
    ...taxonomy.archetypes.flatMap(({ shifts }) => Object.keys(shifts)),
    ...taxonomy.archetypes.flatMap(({ favors }) =>
      Object.entries(favors).flatMap(([id, all]) => all.map((option) => `${id} ${option}`)),
    ),
    ...taxonomy.interests.flatMap((area) => Object.keys(area.affinity)),
  ]
  expect(used.filter((each) => !known.has(each))).toEqual([])
})

test('a profile depends on its seed and place alone', () => {
  expect(sampleOutline(5, 1234)).toEqual(outlines[1234])
  expect(sampleOutline(6, 1234).facets).not.toEqual(outlines[1234].facets)
})

test('every level of every facet occurs, and so does every style option', () => {
  for (const { id } of facets)
    expect(new Set(outlines.map((each) => each.facets[id]))).toEqual(new Set([1, 2, 3, 4, 5]))
  for (const { id, options } of taxonomy.style) {
    expect(new Set(outlines.map((each) => each.style[id]))).toEqual(new Set(Object.keys(options)))
  }
})

test('archetypes bias personality and style by type', () => {
  const gap = (read: (outline: Outline) => number) => mean(ofType('social'), read)! - mean(ofType('anti-social'), read)!
  expect(gap((each) => each.facets.sociability)).toBeGreaterThan(1)
  expect(gap((each) => each.facets.trust)).toBeGreaterThan(1)
  expect(gap((each) => Number(each.style.emoji === 'never'))).toBeLessThan(-0.3)
})

test('with wholly different demographics, everything else stays the same', () => {
  const demographics = { ages: [80, 90] as [number, number], genders: { other: 1 }, ethnicities: ['Martian'] }
  for (const index of range(50)) {
    const changed = sampleOutline(5, index, { ...taxonomy, demographics })
    expect(changed.demographics).toMatchObject({ gender: 'other', ethnicity: 'Martian' })
    expect({ ...changed, demographics: outlines[index].demographics }).toEqual(outlines[index])
  }
})

test('age, gender and ethnicity predict neither a facet nor the type', () => {
  const predictors = [
    outlines.map(({ demographics }) => demographics.age),
    ...Object.keys(taxonomy.demographics.genders).map((gender) =>
      outlines.map((each) => Number(each.demographics.gender === gender)),
    ),
    ...taxonomy.demographics.ethnicities.map((group) =>
      outlines.map((each) => Number(each.demographics.ethnicity === group)),
    ),
  ]
  const targets = [
    outlines.map(({ type }) => Number(type === 'social')),
    ...facets.map(({ id }) => outlines.map((each) => each.facets[id])),
  ]
  const strongest = Math.max(...predictors.flatMap((xs) => targets.map((ys) => Math.abs(correlation(xs, ys)))))
  // Four standard errors, which the largest of 612 chance correlations stays under.
  expect(strongest).toBeLessThan(4 / Math.sqrt(outlines.length))
})

test('fifty profiles span the ages and are balanced by gender, whatever the seed', () => {
  for (const seed of range(10)) {
    const people = range(50).map((index) => sampleOutline(seed, index).demographics)
    const genders = rollup(
      people,
      (all) => all.length,
      ({ gender }) => gender,
    )
    expect(Math.abs(genders.get('woman')! - genders.get('man')!)).toBeLessThanOrEqual(4)
    expect(genders.get('non-binary')).toBeOneOf([1, 2, 3, 4, 5])
    expect(Math.min(...people.map(({ age }) => age))).toBeOneOf([18, 19, 20])
    expect(Math.max(...people.map(({ age }) => age))).toBeOneOf([67, 68, 69])
    expect(new Set(people.map(({ ethnicity }) => ethnicity)).size).toBe(13)
  }
})

test('personality predicts interests for social profiles and not for anti-social ones', () => {
  const link = (type: string) => {
    const pairs = ofType(type).flatMap((outline) => taxonomy.interests.map((area) => ({ outline, area })))
    return correlation(
      pairs.map(({ outline, area }) => affinity(area, outline.facets)),
      pairs.map(({ outline, area }) => Number(outline.interests.some(([name]) => name === area.name))),
    )
  }
  expect(link('social')).toBeGreaterThan(0.3)
  expect(Math.abs(link('anti-social'))).toBeLessThan(0.03)
})

test('a profile has three to five paths of the tree, in different areas', () => {
  const tree = taxonomy.interests.flatMap(({ name, topics }) =>
    Object.entries(topics).flatMap(([topic, leaves]) => leaves.map((leaf) => String([name, topic, leaf]))),
  )
  expect(new Set(outlines.flatMap(({ interests }) => interests.map(String)))).toEqual(new Set(tree))
  expect(new Set(outlines.map(({ interests }) => interests.length))).toEqual(new Set([3, 4, 5]))
  expect(outlines.every(({ interests }) => new Set(interests.map(([area]) => area)).size === interests.length)).toBe(
    true,
  )
})
