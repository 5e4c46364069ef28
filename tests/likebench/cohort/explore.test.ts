import { sum } from 'd3'
import { expect, test } from 'vitest'
import { distributions, similarityMap } from '../../../src-main/experiments/likebench/cohort/figures.ts'
import { loadCohort } from '../../../src-main/experiments/likebench/cohort/file.ts'
import { profileSchema } from '../../../src-main/experiments/likebench/cohort/schema.ts'
import { searchProfiles } from '../../../src-main/experiments/likebench/cohort/search.ts'
import { byLikeness } from '../../../src-main/experiments/likebench/cohort/similarity.ts'

const { profiles } = await loadCohort()
const found = (text: string, tags: string[] = []) => searchProfiles(profiles, { text, tags }).map(({ id }) => id)
const figures = distributions(profiles).flatMap((section) => section.figures)

test('a search needs every word, in any case and with or without accents, and reaches into priors', () => {
  expect(found('SKODA archivist')).toEqual(['p06'])
  expect(found('sheeran')).toEqual(['p01'])
  expect(found('sheeran archivist')).toEqual([])
})

test('a search finds a gender or a type exactly, and other words by their beginning', () => {
  const having = (test) => profiles.filter(test).map(({ id }) => id)
  for (const gender of ['woman', 'man'])
    expect(found(gender)).toEqual(having(({ demographics }) => demographics.gender === gender))
  for (const type of ['social', 'anti-social']) expect(found(type)).toEqual(having((each) => each.type === type))
  expect([found('Woman').length, found('anti-social').length]).toEqual([24, 25])
  const { type, facets, style } = profiles[0]
  const blank = { type, facets, style, interests: [], priors: [] }
  const [artist, guest] = ['An artist.', 'Starts a party.'].map((summary, at) => ({ ...blank, id: `q${at}`, summary }))
  expect(searchProfiles([artist, guest], { text: 'art', tags: [] })).toEqual([artist])
  expect(found('c++ (')).toEqual([])
})

test('filters by type, facet, style and interest all have to hold', () => {
  const expected = profiles.filter(
    ({ type, facets, style, interests }) =>
      type === 'anti-social' &&
      facets.trust <= 2 &&
      style.emoji === 'never' &&
      interests.some(([area]) => area === 'Music'),
  )
  expect(expected.length).toBeGreaterThan(1)
  const tags = ['Type: anti-social', 'Trust: low', 'Emoji and emphasis: never', 'Interest: Music']
  expect(found('', tags)).toEqual(expected.map(({ id }) => id))
})

test('the bars of a distribution count each profile once, and each opens the profiles that it counts', () => {
  const charts = figures.filter((figure) => figure.kind === 'bars')
  expect(charts.filter(({ bars }) => sum(bars, ({ value }) => value) !== 50).map(({ title }) => title)).toEqual([
    'Interest',
  ])
  for (const { value, selection } of charts.find(({ title }) => title === 'Age')!.bars) {
    expect(found('', [`Type: ${selection!.type}`, String(selection!.tag)])).toHaveLength(value)
  }
})

test("a trait's mean is that of its five facets over the profiles of one type", () => {
  const total = sum(
    profiles.filter(({ type }) => type === 'social'),
    ({ facets }) =>
      facets.sociability + facets.assertiveness + facets.energy + facets.cheerfulness + facets.expressiveness,
  )
  const point = { category: 'Extraversion', series: 'social', n: 25, mean: expect.closeTo(total / 125, 10) }
  expect(figures[0]).toHaveProperty('points', expect.arrayContaining([expect.objectContaining(point)]))
})

test('a twin with another name and background is the most alike, and has the same place on the map', () => {
  const twin = { ...profiles[7], id: 'twin', name: 'Other', demographics: undefined }
  const all = [...profiles, twin]
  expect(byLikeness(profiles[7], all)[0]).toBe(twin)
  const map = similarityMap(all, [twin])
  const dots = map.kind === 'scatter' ? map.dots : []
  expect(dots[50]).toMatchObject({ x: dots[7].x, y: dots[7].y, label: 'Other' })
  expect(dots.filter(({ faded }) => faded)).toHaveLength(50)
})

test('a cohort with the required fields alone has figures for those alone', () => {
  const { id, type, facets, style } = profiles[0]
  const bare = profileSchema.parse({ id, type, facets, style, priors: [{ agenda: 'Say hello.' }] })
  expect(distributions([bare]).map((section) => section.figures.length)).toEqual([1, 9])
})
