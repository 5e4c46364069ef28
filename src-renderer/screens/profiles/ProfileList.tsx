import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { OutputOf } from '../../api.ts'
import { Card } from '../../components/Card.tsx'
import { identityOf, TypeBadge } from './marks.tsx'
import { usePlace, type Taxonomy } from './place.ts'

type Props = Pick<OutputOf<'cohorts.search'>, 'profiles'> & { taxonomy: Taxonomy }

export function ProfileList({ profiles, taxonomy }: Props): ReactNode {
  const { href } = usePlace()
  return (
    <Card flush>
      <div className="profiles-row profiles-head muted small" aria-hidden>
        <span>Profile</span>
        <span>Who they are</span>
        <span className="profiles-initials">
          {taxonomy.traits.map(({ id, name }) => (
            <abbr key={id} title={name}>
              {name.slice(0, 2)}
            </abbr>
          ))}
        </span>
      </div>
      <ul className="profiles-list" aria-label="Profiles">
        {profiles.map((profile) => (
          <li key={profile.id} className="profiles-row">
            <div>
              <div className="row">
                <Link href={href(profile.id)}>{profile.name}</Link>
                <TypeBadge type={profile.type} />
              </div>
              <div className="muted small">{identityOf(profile)}</div>
            </div>
            <div>
              <p>{profile.summary}</p>
              <p className="muted small">{profile.interests.map((path) => path.at(-1)).join(' · ')}</p>
            </div>
            <TraitBars levels={profile.traits} taxonomy={taxonomy} />
          </li>
        ))}
      </ul>
      <p className="profiles-key muted small">
        Bars show each trait above or below the middle level: {taxonomy.traits.map(({ name }) => name).join(', ')}.
      </p>
    </Card>
  )
}

/** Each trait rises or falls from the middle level. */
function TraitBars({ levels, taxonomy }: { levels: number[]; taxonomy: Taxonomy }): ReactNode {
  const words = levels.map((level, index) => `${taxonomy.traits[index].name} ${level.toFixed(1)}`)
  return (
    <svg className="profiles-traits" width={140} height={36} role="img">
      <title>{words.join('\n')}</title>
      <line x1={0} x2={140} y1={18} y2={18} />
      {levels.map((level, index) => {
        const height = Math.max(1.5, Math.abs(level - 3) * 9)
        return (
          <rect
            key={index}
            x={index * 20 + 5}
            width={10}
            y={level > 3 ? 18 - height : 18}
            height={height}
            rx={1.5}
            data-high={level > 3}
          />
        )
      })}
    </svg>
  )
}
