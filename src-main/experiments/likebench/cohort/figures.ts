import { groupSort, sort } from 'd3'
import { project2d } from '../../../statistics/projection.ts'
import { estimate } from '../../../statistics/inference.ts'
import { counted, slug } from '../../../figures/format.ts'
import type { Figure, FigureOf } from '../../../figures/types.ts'
import { profileVector, similarities } from './similarity.ts'
import { ageBand, tag, tagsOf, traitLevels } from './tags.ts'
import { taxonomy } from './taxonomy.ts'
import type { Profile } from './schema.ts'
import { profileTypes } from './types.ts'

/** More names than this would cover each other. */
const mostLabels = 12
const mostBars = 20
/** Of each type. More would leave a cell of the heat map too small to see in print. */
const mostRows = 50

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

/** Profiles of one type and archetype lie together, so that pockets of like ones show. */
export function similarityHeatmap(cohort: Profile[]): FigureOf<'heatmap'> {
  const profiles = profileTypes.flatMap((type) =>
    sort(cohort.filter((profile) => profile.type === type).slice(0, mostRows), ({ archetype }) => archetype ?? ''),
  )
  const cut = profiles.length < cohort.length ? `, of ${cohort.length}: the first ${mostRows} of each type` : ''
  return {
    kind: 'heatmap',
    id: 'cohort-heatmap',
    title: 'Similarity between profiles',
    caption: `${counted(profiles.length, 'profile')}${cut}. They are ordered by type and archetype. Similarity is 1 minus the distance between two profiles' facet levels and style, as a share of the greatest possible. Names and demographics play no part.`,
    xLabel: '',
    yLabel: '',
    valueLabel: 'Similarity',
    labels: profiles.map(({ id, name }) => name ?? id),
    groups: profiles.map(({ type }) => type),
    // The diagonal's ones would take up most of the scale.
    values: similarities(profiles).map((line, row) => line.map((value, column) => (row === column ? null : value))),
    selections: profiles.map(({ id }) => ({ profile: id })),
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
function countFigure(profiles: Profile[], group: string, values: string[], most: number): FigureOf<'bars'> {
  const tagged = profiles.map((profile) => ({ type: profile.type, tags: new Set(tagsOf(profile)) }))
  const cut = values.length > most ? ` The first ${most} of ${values.length} values.` : ''
  return {
    kind: 'bars',
    id: `cohort-${slug(group)}`,
    title: group,
    caption: `${counted(profiles.length, 'profile')}.${cut}`,
    xLabel: 'Profiles',
    yLabel: '',
    bars: values.slice(0, most).flatMap((value) =>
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

function countFigures(profiles: Profile[], groups: Record<string, string[]>, most = mostBars): FigureOf<'bars'>[] {
  return Object.entries(groups).flatMap(([group, values]) =>
    values.length > 0 ? [countFigure(profiles, group, values, most)] : [],
  )
}

export function demographicFigures(profiles: Profile[], most = mostBars): FigureOf<'bars'>[] {
  const people = sort(
    profiles.flatMap(({ demographics }) => demographics ?? []),
    ({ age }) => age,
  )
  const groups = {
    Ethnicity: commonestFirst(people.map(({ ethnicity }) => ethnicity)),
    Age: [...new Set(people.map(({ age }) => ageBand(age)))],
    Gender: commonestFirst(people.map(({ gender }) => gender)),
  }
  return countFigures(profiles, groups, most)
}

export function distributions(profiles: Profile[]): { title: string; figures: Figure[] }[] {
  const counts = (groups: Record<string, string[]>): Figure[] => countFigures(profiles, groups)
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
      figures: [
        ...counts({ Interest: commonestFirst(profiles.flatMap(({ interests }) => interests.map(([area]) => area))) }),
        ...demographicFigures(profiles),
      ],
    },
  ]
  return sections.filter(({ figures }) => figures.length > 0)
}
