import { group, sort } from 'd3'
import { matcher } from '../../../figures/search.ts'
import { tag, tagsOf, type Tag } from './tags.ts'
import { taxonomy } from './taxonomy.ts'
import type { Profile } from './schema.ts'
import { profileTypes } from './types.ts'

export interface Filter {
  /** A word that names a type or a gender must be the profile's own. Any other must begin a word of its prose or priors. */
  text: string
  /** Every tag must hold. */
  tags: string[]
}

export interface FilterMenu {
  title: string
  groups: { title: string; tags: Tag[] }[]
}

function wordsOf(profile: Profile): string {
  const { id, name, archetype, summary, interests, knowledge, behaviors, motivations, lifeEvents, relationships } =
    profile
  const priors = profile.priors.map(({ agenda, constraints, disclosures, twists, callbacks }) => [
    agenda,
    constraints,
    disclosures.map(({ fact }) => fact),
    twists.map(({ event }) => event),
    callbacks.map(({ topic }) => topic),
  ])
  const parts = [
    id,
    name,
    archetype,
    profile.demographics?.gender,
    profile.demographics?.ethnicity,
    profile.demographics?.age,
    summary,
    interests,
    knowledge,
    behaviors,
    motivations,
    lifeEvents,
    relationships,
    priors,
  ]
  return parts.flat(3).join(' ')
}

/** As prose, "social" would find the anti-social too, and "man" every manager. */
function groupsOf({ type, demographics }: Profile): string[] {
  return [type, ...(demographics ? [demographics.gender.toLowerCase()] : [])]
}

export function searchProfiles(profiles: Profile[], filter: Filter): Profile[] {
  const known = new Set([...profileTypes, ...profiles.flatMap(groupsOf)])
  const words = filter.text.toLowerCase().split(/\s+/)
  const groups = words.filter((word) => known.has(word))
  const isMatch = matcher(words.filter((word) => !known.has(word)).join(' '))
  return profiles.filter((profile) => {
    const tags: string[] = tagsOf(profile)
    return (
      filter.tags.every((each) => tags.includes(each)) &&
      groups.every((word) => groupsOf(profile).includes(word)) &&
      isMatch(wordsOf(profile))
    )
  })
}

/** The tags to offer. Interests are the cohort's own, since an imported one need not follow the tree. */
export function filterMenus(profiles: Profile[]): FilterMenu[] {
  const areas = group(
    profiles.flatMap(({ interests }) => interests),
    ([area]) => area,
  )
  return [
    {
      title: 'Trait',
      groups: taxonomy.traits.map((trait) => ({
        title: trait.name,
        tags: [trait, ...trait.facets].flatMap(({ name }) => [tag(name, 'high'), tag(name, 'low')]),
      })),
    },
    {
      title: 'Style',
      groups: taxonomy.style.map(({ name, options }) => ({
        title: name,
        tags: Object.keys(options).map((option) => tag(name, option)),
      })),
    },
    {
      title: 'Interest',
      groups: sort(areas, ([area]) => area).map(([area, paths]) => ({
        title: area,
        tags: [...new Set(sort(paths, String).flat())].map((interest) => tag('Interest', interest)),
      })),
    },
  ]
}
