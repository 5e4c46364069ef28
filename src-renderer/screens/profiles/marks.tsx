import type { ReactNode } from 'react'
import { seriesStyles } from '../../../src-main/figures/palette.ts'
import { Badge } from '../../components/Badge.tsx'
import type { Profile } from './place.ts'

const styleOf = seriesStyles(['social', 'anti-social'])

/** In the colour that the type has in figures. */
export function TypeBadge({ type }: Pick<Profile, 'type'>): ReactNode {
  return (
    <Badge>
      <i className="profiles-swatch" style={{ background: styleOf(type).colour }} />
      {type}
    </Badge>
  )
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
