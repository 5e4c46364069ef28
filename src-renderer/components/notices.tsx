import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { sharedState } from '../shared-state.ts'
import type { Tone } from './Badge.tsx'
import { Button } from './Button.tsx'
import { Callout } from './Callout.tsx'

const notices = sharedState<{ text: string; tone: Tone }[]>([])

/** A message in the window's corner. Warnings and failures stay until dismissed. */
export function notify(text: string, tone: Tone = 'good'): void {
  dismiss(text)
  notices.set([...notices.get(), { text, tone }])
  if (tone !== 'danger' && tone !== 'warning') setTimeout(() => dismiss(text), 5000)
}

export function reportFailure(error: unknown): void {
  notify(error instanceof Error ? error.message : String(error), 'danger')
}

export function Notices(): ReactNode {
  return (
    <div className="notices" role="region" aria-label="Notices" aria-live="polite">
      {notices.use().map(({ text, tone }) => (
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
  notices.set(notices.get().filter((notice) => notice.text !== text))
}
