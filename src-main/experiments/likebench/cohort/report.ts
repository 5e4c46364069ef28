// The cohort's part of a run's report: who the simulated users are, and how alike.
import { counted } from '../../../figures/format.ts'
import type { Figure, Quote, Row, Table } from '../../../figures/types.ts'
import { demographicFigures, similarityHeatmap } from './figures.ts'
import { tag, tagsOf } from './tags.ts'
import { taxonomy } from './taxonomy.ts'
import type { Profile } from './schema.ts'
import { profileTypes } from './types.ts'

/** Their marks open nothing, because a run's screens list conversations and not profiles. */
export function cohortFigures(profiles: Profile[]): Figure[] {
  const { selections: _, ...heatmap } = similarityHeatmap(profiles)
  const panels = demographicFigures(profiles).map((panel) => ({
    ...panel,
    bars: panel.bars.map(({ category, series, value }) => ({ category, series, value })),
  }))
  const makeUp: Figure = {
    kind: 'panels',
    id: 'cohort-makeup',
    title: 'Make-up of the cohort',
    caption: `${counted(profiles.length, 'simulated profile')}, counted by type.`,
    xLabel: 'Profiles',
    yLabel: '',
    panels,
  }
  return [...(profiles.length > 1 ? [heatmap] : []), ...(panels.length > 0 ? [makeUp] : [])]
}

export function cohortTable(profiles: Profile[]): Table {
  const tags = new Map(profiles.map((profile) => [profile, new Set(tagsOf(profile))]))
  function rowOf(group: string, value: string, members: Profile[]): Row {
    const [social, antiSocial] = profileTypes.map((type) => members.filter((profile) => profile.type === type).length)
    const exhibits = members.map(({ id, name = id, type, archetype = '' }) => ({
      title: name,
      context: [{ label: type, text: archetype }],
      judged: [],
    }))
    return { cells: { group, value, social, antiSocial, all: members.length }, exhibits }
  }
  return {
    id: 'cohort',
    title: 'Make-up of the cohort',
    caption: 'The simulated profiles by type, age, gender and ethnicity',
    columns: [
      { key: 'group', title: 'By' },
      { key: 'value', title: 'Group' },
      { key: 'social', title: 'Social', format: 'count' },
      { key: 'antiSocial', title: 'Anti-social', format: 'count' },
      { key: 'all', title: 'Profiles', format: 'count' },
    ],
    rows: [
      rowOf('All', 'All', profiles),
      ...demographicFigures(profiles, Infinity).flatMap(({ title, bars }) =>
        [...new Set(bars.map(({ category }) => category))].map((value) =>
          rowOf(
            title,
            value,
            profiles.filter((profile) => tags.get(profile)!.has(tag(title, value))),
          ),
        ),
      ),
    ],
    notes: ['Counts of profiles. One with no demographics counts in the first row alone.'],
  }
}

export function taxonomyTable(): Table {
  const rowOf = (part: string, name: string, values: [title: string, context: Quote[]][]): Row => ({
    cells: { part, name, values: values.map(([title]) => title).join(', ') },
    exhibits: values.map(([title, context]) => ({ title, context, judged: [] })),
  })
  const levelsOf = (levels: string[]): Quote[] => levels.map((text, at) => ({ label: `Level ${at + 1}`, text }))
  return {
    id: 'taxonomy',
    title: 'Traits and conversation styles',
    caption: 'The personality facets and conversation styles from which profiles are built',
    subject: 'The taxonomy is model-written, and is not the paper’s.',
    columns: [
      { key: 'part', title: 'Part' },
      { key: 'name', title: 'Trait or dimension' },
      { key: 'values', title: 'Facets or options' },
    ],
    rows: [
      ...taxonomy.traits.map(({ name, facets }) =>
        rowOf(
          'Personality',
          name,
          facets.map((facet) => [facet.name, levelsOf(facet.levels)]),
        ),
      ),
      ...taxonomy.style.map(({ name, options }) =>
        rowOf(
          'Style',
          name,
          Object.entries(options).map(([option, text]) => [option, [{ label: 'Behaviour', text }]]),
        ),
      ),
    ],
    notes: ['A profile has one of five levels on each facet, and one option on each dimension of style.'],
  }
}
