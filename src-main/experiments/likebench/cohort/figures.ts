import { groupSort, sort } from 'd3'
import { project2d } from '../../../statistics/projection.ts'
import { estimate } from '../../../statistics/inference.ts'
import { counted, slug } from '../../../figures/format.ts'
import type { Figure } from '../../../figures/types.ts'
import { profileVector } from './similarity.ts'
import { ageBand, tag, tagsOf, traitLevels } from './tags.ts'
import { taxonomy } from './taxonomy.ts'
import { profileTypes, type Profile } from './types.ts'

/** More names than this would cover each other. */
const mostLabels = 12
const mostBars = 20

/** A filter fades dots and moves none. */
export function similarityMap(cohort: Profile[], shown: Profile[]): Figure {
  const places = project2d(cohort.map(profileVector))
  return {
    kind: 'scatter',
    id: 'cohort-similarity',
    title: 'Who is like whom',
    caption: `${counted(cohort.length, 'profile')} on the first two principal components of facet levels and style. Near means alike.`,
    xLabel: 'First component',
    yLabel: 'Second component',
    map: true,
    dots: cohort.map((profile, index) => ({
      ...places[index],
      faded: !shown.includes(profile),
      series: profile.type,
      title: [profile.name ?? profile.id, profile.archetype].filter(Boolean).join(', '),
      label: shown.length <= mostLabels && shown.includes(profile) ? (profile.name ?? profile.id) : undefined,
      selection: { profile: profile.id },
    })),
  }
}

function traitFigure(profiles: Profile[]): Figure {
  const types = profileTypes.filter((type) => profiles.some((profile) => profile.type === type))
  return {
    kind: 'intervals',
    id: 'cohort-traits',
    title: 'Traits by profile type',
    caption: `Means of each trait's five facets over ${counted(profiles.length, 'profile')}, with 95% intervals.`,
    xLabel: 'Level (1 to 5)',
    yLabel: '',
    baseline: 3,
    points: taxonomy.traits.flatMap(({ name }, index) =>
      types.map((type) => ({
        ...estimate(profiles.filter((profile) => profile.type === type).map((profile) => traitLevels(profile)[index])),
        category: name,
        series: type,
        selection: { type },
      })),
    ),
  }
}

/** Counts by tag, so that a bar opens exactly the profiles that it counts. */
function countFigure(profiles: Profile[], group: string, values: string[]): Figure {
  const tagged = profiles.map((profile) => ({ type: profile.type, tags: new Set(tagsOf(profile)) }))
  const cut = values.length > mostBars ? ` The first ${mostBars} of ${values.length} values.` : ''
  return {
    kind: 'bars',
    id: `cohort-${slug(group)}`,
    title: group,
    caption: `${counted(profiles.length, 'profile')}.${cut}`,
    xLabel: 'Profiles',
    yLabel: '',
    bars: values.slice(0, mostBars).flatMap((value) =>
      profileTypes.map((type) => ({
        category: value,
        series: type,
        value: tagged.filter((each) => each.type === type && each.tags.has(tag(group, value))).length,
        selection: { type, tag: tag(group, value) },
      })),
    ),
  }
}

const commonestFirst = (values: string[]): string[] =>
  groupSort(
    values,
    (same) => -same.length,
    (value) => value,
  )

export function distributions(profiles: Profile[]): { title: string; figures: Figure[] }[] {
  const people = sort(
    profiles.flatMap(({ demographics }) => demographics ?? []),
    ({ age }) => age,
  )
  const counts = (groups: Record<string, string[]>): Figure[] =>
    Object.entries(groups).flatMap(([group, values]) =>
      values.length > 0 ? [countFigure(profiles, group, values)] : [],
    )
  const sections = [
    {
      title: 'Personality',
      figures: [
        traitFigure(profiles),
        ...counts({ Archetype: commonestFirst(profiles.flatMap(({ archetype }) => archetype ?? [])) }),
      ],
    },
    {
      title: 'Conversation style',
      figures: counts(Object.fromEntries(taxonomy.style.map(({ name, options }) => [name, Object.keys(options)]))),
    },
    {
      title: 'Interests and demographics',
      figures: counts({
        Interest: commonestFirst(profiles.flatMap(({ interests }) => interests.map(([area]) => area))),
        Ethnicity: commonestFirst(people.map(({ ethnicity }) => ethnicity)),
        Age: [...new Set(people.map(({ age }) => ageBand(age)))],
        Gender: commonestFirst(people.map(({ gender }) => gender)),
      }),
    },
  ]
  return sections.filter(({ figures }) => figures.length > 0)
}
