import { group, sort } from 'd3'
import { tag, tagsOf, type Tag } from './tags.ts'
import { taxonomy } from './taxonomy.ts'
import type { Profile } from './types.ts'

export interface Filter {
  /** Every word must occur somewhere in the profile's prose or priors. */
  text: string
  /** Every tag must hold. */
  tags: string[]
}

export interface FilterMenu {
  title: string
  groups: { title: string; tags: Tag[] }[]
}

const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/\p{Diacritic}/gu, '')
    .toLowerCase()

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
    summary,
    interests,
    knowledge,
    behaviors,
    motivations,
    lifeEvents,
    relationships,
    priors,
  ]
  return fold(parts.flat(3).join(' '))
}

export function searchProfiles(profiles: Profile[], filter: Filter): Profile[] {
  const words = fold(filter.text).split(/\s+/).filter(Boolean)
  return profiles.filter((profile) => {
    const tags: string[] = tagsOf(profile)
    const prose = words.length > 0 ? wordsOf(profile) : ''
    return filter.tags.every((each) => tags.includes(each)) && words.every((word) => prose.includes(word))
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
