import { sort } from 'd3'
import { facets, taxonomy } from './taxonomy.ts'
import type { Profile } from './types.ts'

/** The 35 facet levels, then a 1 for each chosen style option. Names, demographics and prose play no part. */
export function profileVector(profile: Profile): number[] {
  return [
    ...facets.map(({ id }) => profile.facets[id]),
    ...taxonomy.style.flatMap(({ id, options }) =>
      Object.keys(options).map((option) => Number(profile.style[id] === option)),
    ),
  ]
}

/** The other profiles, from most to least alike by Euclidean distance. */
export function byLikeness(profile: Profile, profiles: Profile[]): Profile[] {
  const origin = profileVector(profile)
  return sort(
    profiles.filter(({ id }) => id !== profile.id),
    (other) => Math.hypot(...profileVector(other).map((value, index) => value - origin[index])),
  )
}
