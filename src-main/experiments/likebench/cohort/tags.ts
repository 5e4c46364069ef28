import { mean } from 'd3'
import { facets, taxonomy } from './taxonomy.ts'
import type { Profile } from './schema.ts'

/** A fact to filter and count by, which reads as it stands: "Formality: casual". */
export type Tag = `${string}: ${string}`

export function tag(group: string, value: string): Tag {
  return `${group}: ${value}`
}

/** The mean level of each trait's facets, in the taxonomy's order. */
export function traitLevels(profile: Profile): number[] {
  return taxonomy.traits.map((trait) => mean(trait.facets, ({ id }) => profile.facets[id])!)
}

export function ageBand(age: number): string {
  return age < 20 ? 'under 20' : `${age - (age % 10)}s`
}

function band(level: number): string {
  if (level > 3.5) return 'high'
  return level < 2.5 ? 'low' : 'middle'
}

export function tagsOf(profile: Profile): Tag[] {
  const { type, archetype, demographics, interests, style } = profile
  return [
    tag('Type', type),
    ...traitLevels(profile).map((level, index) => tag(taxonomy.traits[index].name, band(level))),
    ...facets.map(({ id, name }) => tag(name, band(profile.facets[id]))),
    ...taxonomy.style.map(({ id, name }) => tag(name, style[id])),
    ...interests.flat().map((interest) => tag('Interest', interest)),
    ...(archetype ? [tag('Archetype', archetype)] : []),
    ...(demographics
      ? [
          tag('Age', ageBand(demographics.age)),
          tag('Gender', demographics.gender),
          tag('Ethnicity', demographics.ethnicity),
        ]
      : []),
  ]
}
