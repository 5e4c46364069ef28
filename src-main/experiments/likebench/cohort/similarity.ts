import { sort } from 'd3'
import { facets, taxonomy } from './taxonomy.ts'
import type { Profile } from './schema.ts'

/** The 35 facet levels, then a 1 for each chosen style option. Names, demographics and prose play no part. */
export function profileVector(profile: Profile): number[] {
  return [
    ...facets.map(({ id }) => profile.facets[id]),
    ...taxonomy.style.flatMap(({ id, options }) =>
      Object.keys(options).map((option) => Number(profile.style[id] === option)),
    ),
  ]
}

function distance(a: number[], b: number[]): number {
  return Math.hypot(...a.map((value, index) => value - b[index]))
}

/** Every facet at opposite ends, and another option on every dimension of style. */
const greatestDistance = Math.sqrt(facets.length * 4 ** 2 + taxonomy.style.length * 2)

/** From 0 for opposites to 1 for the same facet levels and style. */
export function similarities(profiles: Profile[]): number[][] {
  const vectors = profiles.map(profileVector)
  return vectors.map((row) => vectors.map((column) => 1 - distance(row, column) / greatestDistance))
}

/** The other profiles, from most to least alike by Euclidean distance. */
export function byLikeness(profile: Profile, profiles: Profile[]): Profile[] {
  const origin = profileVector(profile)
  return sort(
    profiles.filter(({ id }) => id !== profile.id),
    (other) => distance(profileVector(other), origin),
  )
}
