import type { ReactNode } from 'react'
import { Badge } from '../../components/Badge.tsx'
import type { Profile } from './place.ts'

export function TypeBadge({ type }: Pick<Profile, 'type'>): ReactNode {
  return <Badge tone={type === 'social' ? 'accent' : 'neutral'}>{type}</Badge>
}

export function Level({ level }: { level: number }): ReactNode {
  return (
    <span className="profiles-level" role="img" aria-label={`Level ${level} of 5`} title={`Level ${level} of 5`}>
      {[1, 2, 3, 4, 5].map((step) => (
        <i key={step} data-on={step <= level} />
      ))}
    </span>
  )
}

/** "p01 · entertainer · 54, man". */
export function identityOf({
  id,
  archetype,
  demographics,
}: Pick<Profile, 'id' | 'archetype' | 'demographics'>): string {
  return [id, archetype, demographics && `${demographics.age}, ${demographics.gender}`].filter(Boolean).join(' · ')
}
