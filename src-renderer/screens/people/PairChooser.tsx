import { useEffect, useEffectEvent, useRef, useState, type MouseEvent, type ReactNode } from 'react'
import type { Choice } from '../../../src-main/store/person.ts'
import { Button } from '../../components/Button.tsx'
import './people.css'

interface PairProps {
  left: string
  right: string
  /** False for a random sample, which skipping would bias. */
  canSkip?: boolean
  /** Called once, unless it rejects. */
  onChoose: (choice: Choice, milliseconds: number) => Promise<unknown>
}

const keys: Record<string, Choice> = { arrowleft: 'left', arrowright: 'right', t: 'tie', s: 'skip' }

/** A prepared pair appears at once, under the second half of a double click. Nobody has read it this soon. */
const guardMilliseconds = 500

/** Give it a new `key` for each pair. */
export function PairChooser({ left, right, canSkip = true, onChoose }: PairProps): ReactNode {
  const shownAt = useRef(0)
  const [open, setOpen] = useState(false)
  useEffect(() => {
    shownAt.current = performance.now()
    document.querySelector('main')?.scrollTo(0, 0)
    const guard = setTimeout(() => setOpen(true), guardMilliseconds)
    return () => clearTimeout(guard)
  }, [])

  function choose(choice: Choice, at: number): void {
    if (!open || (choice === 'skip' && !canSkip)) return
    setOpen(false)
    onChoose(choice, Math.max(0, at - shownAt.current)).catch(() => setOpen(true))
  }

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const choice = keys[event.key.toLowerCase()]
    const isElsewhere =
      document.querySelector('dialog[open]') ||
      (event.target as Element).closest('input, textarea, select, [role=menu]')
    if (!choice || isElsewhere || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return
    event.preventDefault()
    choose(choice, event.timeStamp)
  })
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event)
    addEventListener('keydown', listener)
    return () => removeEventListener('keydown', listener)
  }, [])

  const control = (choice: Choice) => ({
    'aria-disabled': !open,
    onClick: (event: MouseEvent) => event.detail <= 1 && choose(choice, event.timeStamp),
  })
  return (
    <div className="pair">
      {(['left', 'right'] as const).map((side) => (
        <section key={side} className="pair-reply" aria-label={`The ${side} reply`}>
          <p className="prose">{side === 'left' ? left : right}</p>
          <Button variant="primary" {...control(side)}>
            The {side} one is better <kbd aria-hidden>{side === 'left' ? '←' : '→'}</kbd>
          </Button>
        </section>
      ))}
      <div className="pair-other">
        <span className="muted small">They are equally good, or equally bad.</span>
        <Button {...control('tie')}>
          Tie <kbd aria-hidden>T</kbd>
        </Button>
        {canSkip && (
          <>
            <Button {...control('skip')}>
              Skip <kbd aria-hidden>S</kbd>
            </Button>
            <span className="muted small">You cannot judge these, or would rather not.</span>
          </>
        )}
      </div>
    </div>
  )
}
