// The cohort's part of a run's report: who the simulated users are, and how alike.
import { counted } from '../../../figures/format.ts'
import type { Figure, Table } from '../../../figures/types.ts'
import { demographicFigures, similarityHeatmap } from './figures.ts'
import { taxonomy } from './taxonomy.ts'
import { profileTypes, type Profile } from './types.ts'

/** Their marks open nothing, because a run's screens list conversations and not profiles. */
export function cohortFigures(profiles: Profile[]): Figure[] {
  const { selections: _, ...heatmap } = similarityHeatmap(profiles)
  const panels = demographicFigures(profiles).map((panel) => ({
    ...panel,
    bars: panel.bars.map(({ selection: _, ...bar }) => bar),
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
  const rowOf = (group: string, value: string, counts: number[]): Table['rows'][number] => ({
    cells: { group, value, social: counts[0], antiSocial: counts[1], all: counts[0] + counts[1] },
  })
  const totals = profileTypes.map((type) => profiles.filter((profile) => profile.type === type).length)
  return {
    id: 'cohort',
    title: 'Make-up of the cohort',
    caption: 'The simulated profiles by type, age, gender and ethnicity',
    columns: [
      { key: 'group', title: 'By' },
      { key: 'value', title: 'Group' },
      { key: 'social', title: 'Social', format: 'count' },
      { key: 'antiSocial', title: 'Anti-social', format: 'count' },
      { key: 'all', title: 'Both', format: 'count' },
    ],
    rows: [
      rowOf('All', 'All', totals),
      ...demographicFigures(profiles, Infinity).flatMap(({ title, bars }) =>
        [...Map.groupBy(bars, ({ category }) => category)].map(([value, byType]) =>
          rowOf(
            title,
            value,
            byType.map((bar) => bar.value),
          ),
        ),
      ),
    ],
    notes: ['Counts of profiles. One with no demographics counts in the first row alone.'],
  }
}

export function taxonomyTable(): Table {
  const rowOf = (part: string, name: string, values: string[]): Table['rows'][number] => ({
    cells: { part, name, values: values.join(', ') },
  })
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
          facets.map((facet) => facet.name),
        ),
      ),
      ...taxonomy.style.map(({ name, options }) => rowOf('Style', name, Object.keys(options))),
    ],
    notes: ['A profile has one of five levels on each facet, and one option on each dimension of style.'],
  }
}
