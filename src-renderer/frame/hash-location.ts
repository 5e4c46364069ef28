import { useSyncExternalStore } from 'react'
import { rememberScroll } from './scroll.ts'

/** Both the path and the query live in the fragment, `#/runs/1?user=2`, so that leaving a page drops its filters. */
export function navigate(to: string, { replace = false }: { replace?: boolean } = {}): void {
  if (replace) history.replaceState(history.state, '', `#${to}`)
  else {
    rememberScroll()
    history.pushState(null, '', `#${to}`)
  }
  dispatchEvent(new HashChangeEvent('hashchange'))
}

export function useHashPath(): [string, typeof navigate] {
  return [useSyncExternalStore(subscribe, () => location.hash.slice(1).split('?')[0] || '/'), navigate]
}

export function useHashSearch(): string {
  return useSyncExternalStore(subscribe, () => /\?(.*)/.exec(location.hash)?.[1] ?? '')
}

function subscribe(onChange: () => void): () => void {
  addEventListener('hashchange', onChange)
  return () => removeEventListener('hashchange', onChange)
}
