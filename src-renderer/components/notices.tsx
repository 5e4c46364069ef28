import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import type { Tone } from './Badge.tsx'
import { Button } from './Button.tsx'
import { Callout } from './Callout.tsx'

const useNotices = create<{ notices: { text: string; tone: Tone }[] }>(() => ({ notices: [] }))

/** A message in the window's corner. Warnings and failures stay until dismissed. */
export function notify(text: string, tone: Tone = 'good'): void {
  dismiss(text)
  useNotices.setState(({ notices }) => ({ notices: [...notices, { text, tone }] }))
  if (tone !== 'danger' && tone !== 'warning') setTimeout(() => dismiss(text), 5000)
}

export function reportFailure(error: unknown): void {
  notify(error instanceof Error ? error.message : String(error), 'danger')
}

export function Notices(): ReactNode {
  return (
    <div className="notices" role="region" aria-label="Notices" aria-live="polite">
      {useNotices().notices.map(({ text, tone }) => (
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
  useNotices.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.text !== text) }))
}
