import type { ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import { useRoute, type InputOf, type OutputOf } from '../../api.ts'
import { Card } from '../../components/Card.tsx'
import { Segmented, Select } from '../../components/fields.tsx'
import { Page } from '../../components/Page.tsx'
import { Loaded } from '../../components/states.tsx'
import { TableView } from '../../components/TableView.tsx'
import { hrefOf, useAddress } from '../../frame/address.ts'
import { identityOf, TypeBadge } from './marks.tsx'
import { usePlace, type Profile, type Taxonomy } from './place.ts'
import { ProfileCards } from './ProfileCards.tsx'

export function ProfilePage({ id, taxonomy }: { id: string; taxonomy: Taxonomy }): ReactNode {
  const { filter, other, href } = usePlace()
  const [, navigate] = useLocation()
  const holder = { cohort: filter.cohort, run: useAddress().text('run') }
  const first = useRoute('cohorts.profile', { ...holder, id })
  const second = useRoute('cohorts.profile', { ...holder, id: other }, { enabled: other !== '' })
  const profile = first.data?.profile
  const choices = (first.data?.others ?? []).map((each, rank) => ({
    value: each.id,
    label: `${each.name} (${each.id}${rank === 0 ? ', most alike' : ''})`,
  }))
  return (
    <Page
      title={[profile?.name ?? id, other && (second.data?.profile.name ?? other)].filter(Boolean).join(' and ')}
      description={profile && !other && <Identity profile={profile} />}
      back={
        holder.run
          ? { href: hrefOf(holder.run, 'transcripts', { profile: id }), label: 'Transcripts' }
          : { href: href(null), label: 'Profiles' }
      }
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
              <Conversations {...holder} id={id} />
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

/** Nothing for a profile that no run of this lab has played. */
function Conversations(profile: InputOf<'cohorts.conversations'>): ReactNode {
  const [, navigate] = useLocation()
  return (
    <Loaded query={useRoute('cohorts.conversations', profile)}>
      {(table) =>
        table.rows.length > 0 && (
          <TableView
            table={table}
            onSelect={({ run, ...place }) => navigate(hrefOf(String(run), 'transcripts', place))}
          />
        )
      }
    </Loaded>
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
  const { text, choose } = useAddress()
  const detail = text('detail') === 'full' ? 'full' : 'brief'
  return (
    <Card
      title="As the simulated user reads it"
      description="A spec's cohort.detail chooses one. The brief form is for small models."
      actions={<Segmented label="Detail" value={detail} options={details} onChange={(detail) => choose({ detail })} />}
    >
      <p className="prose">{prompts[detail]}</p>
    </Card>
  )
}
