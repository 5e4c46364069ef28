import { X } from 'lucide-react'
import { useSyncExternalStore, type ReactNode } from 'react'
import type { Tone } from './Badge.tsx'
import { Button } from './Button.tsx'
import { Callout } from './Callout.tsx'

let notices: { text: string; tone: Tone }[] = []
const changes = new EventTarget()

/** A message in the window's corner. Warnings and failures stay until dismissed. */
export function notify(text: string, tone: Tone = 'good'): void {
  dismiss(text)
  show([...notices, { text, tone }])
  if (tone !== 'danger' && tone !== 'warning') setTimeout(() => dismiss(text), 5000)
}

export function reportFailure(error: unknown): void {
  notify(error instanceof Error ? error.message : String(error), 'danger')
}

export function Notices(): ReactNode {
  return (
    <div className="notices" role="region" aria-label="Notices" aria-live="polite">
      {useSyncExternalStore(subscribe, () => notices).map(({ text, tone }) => (
        <Callout
          key={text}
          tone={tone}
          action={<Button variant="ghost" icon={X} aria-label="Dismiss" onClick={() => dismiss(text)} />}
        >
          {text}
        </Callout>
      ))}
    </div>
  )
}

function dismiss(text: string): void {
  show(notices.filter((notice) => notice.text !== text))
}

function show(next: typeof notices): void {
  notices = next
  changes.dispatchEvent(new Event('change'))
}

function subscribe(onChange: () => void): () => void {
  changes.addEventListener('change', onChange)
  return () => changes.removeEventListener('change', onChange)
}
