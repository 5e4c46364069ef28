import type { OutputOf } from '../../api.ts'
import { hrefWith, useAddress, type Choices } from '../../frame/address.ts'

export type Taxonomy = OutputOf<'cohorts.taxonomy'>
export type Profile = OutputOf<'cohorts.profile'>['profile']

export interface Filter {
  cohort: string
  text: string
  tags: string[]
}

type Changes = Partial<Record<'cohort' | 'view' | 'q' | 'tag' | 'with', string | string[]>>

export interface Place {
  filter: Filter
  view: string
  /** The profile to compare with. */
  other: string
  /** A profile's page, or the list. What is not changed is carried along, so that going back finds the same list. */
  href(id: string | null, changes?: Changes): string
}

/** The address holds the cohort, the filter and the view, so that each can be linked to. */
export function usePlace(): Place {
  const { text, all, carriedTo } = useAddress()
  return {
    filter: { cohort: text('cohort') ?? 'shipped', text: text('q') ?? '', tags: all('tag') },
    view: text('view') ?? 'list',
    other: text('with') ?? '',
    href(id, changes = {}) {
      const once = Object.entries(changes).map(([key, values]) => [key, [...new Set([values].flat())]])
      return carriedTo(id === null ? '/profiles' : profileHref(id), { with: '', ...Object.fromEntries(once) })
    },
  }
}

export function cohortHref(cohort: string): string {
  return hrefWith('/profiles', { cohort })
}

export function profileHref(id: string, choices: Choices = {}): string {
  return hrefWith(`/profiles/${encodeURI(id)}`, choices)
}
