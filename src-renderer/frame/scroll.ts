// The page itself never scrolls, so the browser restores nothing. Each entry of the history keeps how far `main` was scrolled.
import { useEffect, useLayoutEffect, useRef } from 'react'

const inputs = ['wheel', 'pointerdown', 'keydown']

/** Present while a position is still to be reached, because what was there has not loaded yet. */
let restoring: AbortController | undefined

/** Undefined on an entry that is shown for the first time. */
export function rememberedScroll(): number | undefined {
  return (history.state as { scroll?: number } | null)?.scroll
}

export function rememberScroll(): void {
  if (!restoring) history.replaceState({ scroll: document.querySelector('main')?.scrollTop }, '')
}

/** Returns to where the reader was after Back, Forward or a reload. Another screen opens at its top. */
export function useScrollMemory(path: string, search: string): void {
  const shown = useRef<{ path?: string; isTraversal?: boolean }>({})
  useEffect(() => {
    const listening = new AbortController()
    const options = { capture: true, signal: listening.signal }
    addEventListener(
      'scrollend',
      ({ target }) => target === document.querySelector('main') && rememberScroll(),
      options,
    )
    addEventListener('popstate', () => (shown.current.isTraversal = true), options)
    for (const type of inputs) addEventListener(type, () => restoring?.abort(), options)
    return () => listening.abort()
  }, [])
  useLayoutEffect(() => {
    if (shown.current.path !== path || shown.current.isTraversal) restore(rememberedScroll() ?? 0)
    shown.current = { path }
  }, [path, search])
}

/** Holds the position while the screen fills, until the reader does something. */
function restore(top: number): void {
  restoring?.abort()
  const main = document.querySelector('main')
  main?.scrollTo({ top })
  if (!main || top === 0) return
  const observer = new MutationObserver(() => (main.scrollTop = top))
  observer.observe(main, { childList: true, subtree: true })
  restoring = new AbortController()
  restoring.signal.addEventListener('abort', () => {
    observer.disconnect()
    restoring = undefined
  })
}
