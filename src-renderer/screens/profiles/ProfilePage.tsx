import { useState, type ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import { useRoute, type OutputOf } from '../../api.ts'
import { Card } from '../../components/Card.tsx'
import { Segmented, Select } from '../../components/fields.tsx'
import { Page } from '../../components/Page.tsx'
import { Loaded } from '../../components/states.tsx'
import { identityOf, TypeBadge } from './marks.tsx'
import { usePlace, type Profile, type Taxonomy } from './place.ts'
import { ProfileCards } from './ProfileCards.tsx'

export function ProfilePage({ id, taxonomy }: { id: string; taxonomy: Taxonomy }): ReactNode {
  const { filter, other, href } = usePlace()
  const [, navigate] = useLocation()
  const first = useRoute('cohorts.profile', { cohort: filter.cohort, id })
  const second = useRoute('cohorts.profile', { cohort: filter.cohort, id: other }, { enabled: other !== '' })
  const profile = first.data?.profile
  const choices = (first.data?.others ?? []).map((each, rank) => ({
    value: each.id,
    label: `${each.name} (${each.id}${rank === 0 ? ', most alike' : ''})`,
  }))
  return (
    <Page
      title={[profile?.name ?? id, other && (second.data?.profile.name ?? other)].filter(Boolean).join(' and ')}
      description={profile && !other && <Identity profile={profile} />}
      back={{ href: href(null), label: 'Profiles' }}
      actions={
        choices.length > 0 && (
          <Select
            label="Compare with"
            hideLabel
            value={other}
            options={[{ value: '', label: other ? 'Stop comparing' : 'Compare with…' }, ...choices]}
            onChange={(next) => navigate(href(id, { with: next }), { replace: other !== '' })}
          />
        )
      }
    >
      <Loaded query={first}>
        {(one) =>
          other ? (
            <Loaded query={second}>
              {(two) => <Comparison profiles={[one.profile, two.profile]} taxonomy={taxonomy} />}
            </Loaded>
          ) : (
            <>
              <ProfileCards profiles={[one.profile]} taxonomy={taxonomy} />
              <Prompts prompts={one.prompts} />
            </>
          )
        }
      </Loaded>
      {first.data?.source && <p className="muted small">{first.data.source}</p>}
    </Page>
  )
}

function Identity({ profile }: { profile: Profile }): ReactNode {
  return (
    <div className="row muted">
      <TypeBadge type={profile.type} /> {identityOf(profile)}
    </div>
  )
}

function Comparison({ profiles, taxonomy }: { profiles: Profile[]; taxonomy: Taxonomy }): ReactNode {
  const { href } = usePlace()
  return (
    <>
      <div className="profiles-pair">
        {profiles.map((profile, index) => (
          <div key={index}>
            <Link href={href(profile.id)}>{profile.name}</Link>
            <Identity profile={profile} />
          </div>
        ))}
      </div>
      <ProfileCards profiles={profiles} taxonomy={taxonomy} />
    </>
  )
}

const details = [
  { value: 'brief', label: 'Brief' },
  { value: 'full', label: 'Full' },
] as const

function Prompts({ prompts }: Pick<OutputOf<'cohorts.profile'>, 'prompts'>): ReactNode {
  const [detail, setDetail] = useState<keyof typeof prompts>('brief')
  return (
    <Card
      title="As the simulated user reads it"
      description="A spec's cohort.detail chooses one. The brief form is for small models."
      actions={<Segmented label="Detail" value={detail} options={details} onChange={setDetail} />}
    >
      <p className="prose">{prompts[detail]}</p>
    </Card>
  )
}
