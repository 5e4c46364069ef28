import type { ReactNode } from 'react'
import type { Turn } from '../../../src-main/store/assistant.ts'

export function Turns({ turns }: { turns: Turn[] }): ReactNode {
  return (
    <div className="stack">
      {turns.map(
        ({ role, content }, index) =>
          content && (
            <p key={index} className={role === 'user' ? 'people-bubble prose' : 'prose'}>
              {content}
            </p>
          ),
      )}
    </div>
  )
}
