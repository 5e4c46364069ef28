// Each choice on these screens is in the address, so that Back and links work.
import { useLocation, useSearchParams } from 'wouter'
import type { Outline } from '../../../src-main/experiments/duels/dashboards.ts'
import type { Selection } from '../../../src-main/figures/types.ts'
import type { Run } from '../../../src-main/store/runs.ts'

export interface ScreenProps {
  run: Run
  outline: Outline
}

export type Choices = Record<string, string | number | undefined>

export interface Address {
  text: (key: string) => string | undefined
  whole: (key: string) => number | undefined
  all: (key: string) => string[]
  scope: { condition?: string; dataset?: string; user?: string }
  /** Undefined removes a choice. */
  choose: (changes: Record<string, Choices[string] | string[]>) => void
}

export function hrefOf(runId: string, screen: string, choices: Choices = {}): string {
  const given = Object.entries(choices).filter(([, value]) => value !== undefined && value !== '')
  const search = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString()
  return `/runs/${runId}${screen && `/${screen}`}${search && `?${search}`}`
}

export function useAddress(): Address {
  const [search] = useSearchParams()
  const [path, navigate] = useLocation()
  const text = (key: string): string | undefined => search.get(key) ?? undefined
  return {
    text,
    whole: (key) => (/^-?\d+$/.test(text(key) ?? '') ? Number(text(key)) : undefined),
    all: (key) => search.getAll(key),
    scope: { condition: text('condition'), dataset: text('dataset'), user: text('user') },
    choose(changes) {
      const next = new URLSearchParams(search)
      for (const [key, values] of Object.entries(changes)) {
        next.delete(key)
        for (const value of [values ?? []].flat()) next.append(key, String(value))
      }
      navigate(`${path}?${next}`, { replace: true })
    },
  }
}

/** Opens the responses behind a mark or a row. One that names no method is about a pool. */
export function useDrillDown(run: Run): (selection: Selection) => void {
  const [, navigate] = useLocation()
  return ({ run: other, ...selection }) =>
    navigate(hrefOf(String(other ?? run.id), 'label' in selection ? 'responses' : 'personas', selection))
}
