// Another conversation opens at the turn that was being read, so that two assistants are easy to compare.
import { useLayoutEffect } from 'react'
import { useAddress } from '../../frame/address.ts'
import { rememberedScroll } from '../../frame/scroll.ts'

const turns = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('[data-turn]')]

/** As "session.turn". Undefined while the reader is still above the first turn. */
export function turnInView(): string | undefined {
  const { top } = document.querySelector('main')!.getBoundingClientRect()
  if (!turns().some((turn) => turn.getBoundingClientRect().top < top + 1)) return undefined
  return turns().find((turn) => turn.getBoundingClientRect().bottom > top + 1)?.dataset.turn
}

/** Scrolls to the turn that the address names, whenever `shown` names another conversation. Back knows better. */
export function useTurnOfAddress(shown: string | undefined): void {
  const at = useAddress().text('at')
  useLayoutEffect(() => {
    if (shown === undefined || rememberedScroll() !== undefined) return
    turns()
      .find((turn) => turn.dataset.turn === at)
      ?.scrollIntoView()
  }, [shown, at])
}

/** Scrolls the list alone, and never the page. */
export function revealInList(entry: HTMLElement | null): void {
  if (!entry) return
  const { offsetTop, offsetHeight } = entry
  const list = entry.parentElement!
  list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight))
}
