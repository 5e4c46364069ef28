import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Tone } from './Badge.tsx'

const icons = { neutral: Info, accent: Info, good: CircleCheck, warning: TriangleAlert, danger: CircleAlert }

export function Callout({
  tone = 'neutral',
  action,
  children,
}: {
  tone?: Tone
  action?: ReactNode
  children: ReactNode
}): ReactNode {
  const Icon = icons[tone]
  return (
    <div className={`callout tone-${tone}`} role={tone === 'danger' ? 'alert' : undefined}>
      <Icon />
      <div className="callout-text">{children}</div>
      {action}
    </div>
  )
}
