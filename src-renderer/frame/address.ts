// Each choice on a screen is in the address, so that Back, reloading and links keep the reader's place.
import { useLocation, useSearchParams } from 'wouter'

/** Undefined and '' are no choice. */
export type Choices = Record<string, string | number | string[] | undefined>

export interface Address {
  text: (key: string) => string | undefined
  whole: (key: string) => number | undefined
  /** A whole number from 1, such as a page. */
  position: (key: string) => number | undefined
  all: (key: string) => string[]
  /** With `push`, Back undoes the choice. Otherwise Back leaves the screen. */
  choose: (changes: Choices, options?: { push?: boolean }) => void
  /** A link to `path` that takes the present choices along. */
  carriedTo: (path: string, changes?: Choices) => string
}

export function hrefWith(path: string, choices: Choices, base?: URLSearchParams): string {
  const search = new URLSearchParams(base)
  for (const [key, values] of Object.entries(choices)) {
    search.delete(key)
    for (const value of [values ?? []].flat()) if (value !== '') search.append(key, String(value))
  }
  return search.size > 0 ? `${path}?${search}` : path
}

/** A screen of a run's results. */
export function hrefOf(runId: string, screen: string, choices: Choices = {}): string {
  return hrefWith(`/runs/${runId}${screen && `/${screen}`}`, choices)
}

export function useAddress(): Address {
  const [search] = useSearchParams()
  const [path, navigate] = useLocation()
  const text = (key: string): string | undefined => search.get(key) ?? undefined
  const matching = (pattern: RegExp) => (key: string) => (pattern.test(text(key) ?? '') ? Number(text(key)) : undefined)
  return {
    text,
    whole: matching(/^-?\d{1,15}$/),
    position: matching(/^[1-9]\d{0,8}$/),
    all: (key) => search.getAll(key),
    choose: (changes, { push = false } = {}) => navigate(hrefWith(path, changes, search), { replace: !push }),
    carriedTo: (other, changes = {}) => hrefWith(other, changes, search),
  }
}

/** Like `useState(false)`, for one of the things that the address lists under `key`. */
export function useListed(key: string, name: string): [boolean, (isListed: boolean) => void] {
  const { all, choose } = useAddress()
  const others = all(key).filter((other) => other !== name)
  return [all(key).includes(name), (isListed) => choose({ [key]: isListed ? [...others, name] : others })]
}
