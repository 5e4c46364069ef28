import { readFileSync } from 'node:fs'
import { resourcePath } from '../../../foundation/locations.ts'
import type { ProfileType } from './types.ts'

export interface Facet {
  id: string
  name: string
  /** The behaviour at levels 1 to 5. */
  levels: string[]
}

export interface Trait {
  id: string
  name: string
  facets: Facet[]
}

export interface StyleDimension {
  id: string
  name: string
  /** Each option's behaviour. */
  options: Record<string, string>
}

export interface Archetype {
  id: string
  name: string
  type: ProfileType
  description: string
  /** Shifts of the mean, in levels, by trait or facet id. A facet gets its own and its trait's. */
  shifts: Record<string, number>
  /** The options that are more likely, by style dimension. */
  favors: Record<string, string[]>
}

export interface InterestArea {
  name: string
  /** How a facet's distance from the middle level draws a social profile to this area. */
  affinity: Record<string, number>
  /** Each topic's specialities. */
  topics: Record<string, string[]>
}

export interface Taxonomy {
  version: number
  traits: Trait[]
  style: StyleDimension[]
  archetypes: Archetype[]
  interests: InterestArea[]
  demographics: { ages: [number, number]; genders: Record<string, number>; ethnicities: string[] }
}

export const taxonomy = JSON.parse(readFileSync(resourcePath('likebench', 'taxonomy.json'), 'utf8')) as Taxonomy

export const facets: Facet[] = taxonomy.traits.flatMap((trait) => trait.facets)
