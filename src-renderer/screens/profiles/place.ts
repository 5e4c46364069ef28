import { useSearchParams } from 'wouter'
import type { OutputOf } from '../../api.ts'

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
  const [params] = useSearchParams()
  return {
    filter: { cohort: params.get('cohort') ?? 'shipped', text: params.get('q') ?? '', tags: params.getAll('tag') },
    view: params.get('view') ?? 'list',
    other: params.get('with') ?? '',
    href(id, changes = {}) {
      const next = new URLSearchParams(params)
      for (const [key, values] of Object.entries({ with: '', ...changes })) {
        next.delete(key)
        for (const value of new Set([values].flat())) if (value) next.append(key, value)
      }
      const path = id === null ? '/profiles' : `/profiles/${encodeURI(id)}`
      return String(next) ? `${path}?${next}` : path
    },
  }
}

export function cohortHref(name: string): string {
  return `/profiles?${new URLSearchParams({ cohort: name })}`
}
