import { bisectRight, cumsum, randomNormal, range, sum } from 'd3'
import { pick, randomFor, shuffled, type Random } from '../../../foundation/random.ts'
import { taxonomy, type Archetype, type InterestArea, type Taxonomy } from './taxonomy.ts'
import type { Profile } from './schema.ts'
import { profileTypes, type ProfileType } from './types.ts'

/** The part of a profile that chance decides. A writer adds the rest. */
export type Outline = Required<
  Pick<Profile, 'id' | 'type' | 'archetype' | 'demographics' | 'facets' | 'style' | 'interests'>
>

/** Standard deviations in levels: one draw that a trait's facets share, and one of each facet's own. */
const traitSpread = 0.4
const facetSpread = 0.6
const favoredWeight = 12
const interestPull = 0.8
const goldenRatio = (1 + Math.sqrt(5)) / 2

function weightedIndex(weights: number[], quantile: number): number {
  return bisectRight(cumsum(weights), quantile * sum(weights))
}

/** Item `index` of an endless series of shuffles, so that any stretch of a cohort is balanced. */
export function dealt<Item>(items: Item[], index: number, ...purpose: (string | number)[]): Item {
  return shuffled(items, randomFor(...purpose, Math.floor(index / items.length)))[index % items.length]
}

function sampleFacets({ traits }: Taxonomy, { shifts }: Archetype, random: Random): Outline['facets'] {
  const normal = randomNormal.source(random)()
  return Object.fromEntries(
    traits.flatMap((trait) => {
      const center = 3 + (shifts[trait.id] ?? 0) + traitSpread * normal()
      return trait.facets.map(({ id }) => {
        const level = Math.round(center + (shifts[id] ?? 0) + facetSpread * normal())
        return [id, Math.min(5, Math.max(1, level))]
      })
    }),
  )
}

function sampleStyle({ style }: Taxonomy, { favors }: Archetype, random: Random): Outline['style'] {
  return Object.fromEntries(
    style.map(({ id, options }) => {
      const choices = Object.keys(options)
      const weights = choices.map((choice) => (favors[id]?.includes(choice) ? favoredWeight : 1))
      return [id, choices[weightedIndex(weights, random())]]
    }),
  )
}

/** Positive where the personality suits the area. */
export function affinity(area: InterestArea, facets: Profile['facets']): number {
  return sum(Object.entries(area.affinity), ([id, weight]) => weight * (facets[id] - 3))
}

function sampleInterests(
  { interests }: Taxonomy,
  type: ProfileType,
  facets: Outline['facets'],
  random: Random,
): string[][] {
  const areas = [...interests]
  return range(pick([3, 4, 5], random)).map(() => {
    const weights = areas.map((area) => (type === 'social' ? Math.exp(interestPull * affinity(area, facets)) : 1))
    const [area] = areas.splice(weightedIndex(weights, random()), 1)
    const [topic, specialities] = pick(Object.entries(area.topics), random)
    return [area.name, topic, pick(specialities, random)]
  })
}

function sampleDemographics({ demographics }: Taxonomy, seed: number, index: number): Outline['demographics'] {
  const { ages, genders, ethnicities } = demographics
  // Steps of the golden ratio fill the unit interval evenly, which keeps even a small cohort near the stated shares.
  const quantile = (randomFor('cohort', seed, 'gender')() + index * goldenRatio) % 1
  return {
    age: dealt(range(ages[0], ages[1] + 1), index, 'cohort', seed, 'age'),
    gender: Object.keys(genders)[weightedIndex(Object.values(genders), quantile)],
    ethnicity: dealt(ethnicities, index, 'cohort', seed, 'ethnicity'),
  }
}

/**
 * Profile `index` (from 0) of the cohort with this seed, whatever the cohort's size. Types alternate. Demographics have
 * random streams of their own and are an input to nothing.
 */
export function sampleOutline(seed: number, index: number, source: Taxonomy = taxonomy): Outline {
  const type = profileTypes[index % 2]
  const archetypes = source.archetypes.filter((archetype) => archetype.type === type)
  const archetype = dealt(archetypes, Math.floor(index / 2), 'cohort', seed, 'archetype', type)
  const facets = sampleFacets(source, archetype, randomFor('cohort', seed, 'facets', index))
  return {
    id: `p${String(index + 1).padStart(2, '0')}`,
    type,
    archetype: archetype.id,
    demographics: sampleDemographics(source, seed, index),
    facets,
    style: sampleStyle(source, archetype, randomFor('cohort', seed, 'style', index)),
    interests: sampleInterests(source, type, facets, randomFor('cohort', seed, 'interests', index)),
  }
}
