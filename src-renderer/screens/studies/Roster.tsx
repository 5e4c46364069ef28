import { Drama, Play, Trash2, UserRound, UserRoundX } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Link } from 'wouter'
import { counted } from '../../../src-main/figures/format.ts'
import { useAction, useRoute, type InputOf } from '../../api.ts'
import { Badge } from '../../components/Badge.tsx'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Dialog } from '../../components/Dialog.tsx'
import { Select } from '../../components/fields.tsx'
import { Menu } from '../../components/Menu.tsx'
import { notify, reportFailure } from '../../components/notices.tsx'
import { askToConfirm } from '../../components/questions.tsx'
import { Empty, Failed, Loaded } from '../../components/states.tsx'
import { useAddress } from '../../frame/address.ts'
import { enterParticipantMode } from '../../host.ts'
import { noSelection, type Study } from './study.ts'

const roleTones = { participant: 'accent', pilot: 'warning', rehearsal: 'neutral' } as const

export function Roster({ study }: { study: Study }): ReactNode {
  const [rehearsing, setRehearsing] = useState(false)
  const { text, choose, carriedTo } = useAddress()
  const handover = useAction('studies.seat')
  const erase = useAction('studies.erase')
  const abandon = useAction('studies.abandon')
  const remote = useRoute('models.remoteHosts', { forStudies: true }).data ?? []
  const handOver = (who: Omit<InputOf<'studies.seat'>, 'study'>): void =>
    handover.mutate({ study: study.id, ...who }, { onSuccess: () => enterParticipantMode().catch(reportFailure) })

  async function askToErase(code: string): Promise<void> {
    const body =
      'All that this participant wrote, saw and chose is erased for good. Files that you exported earlier are not reached.'
    if (!(await askToConfirm({ title: `Erase ${code}?`, body, action: 'Erase', danger: true }))) return
    await erase.mutateAsync({ study: study.id, code })
    notify(`Erased ${code}.`)
  }

  async function askToAbandon(code: string): Promise<void> {
    const body = 'Their place in the schedule goes to the next person, and they cannot resume. Their data is kept.'
    if (await askToConfirm({ title: `Mark ${code} as abandoned?`, body, action: 'Mark as abandoned' }))
      await abandon.mutateAsync({ study: study.id, code })
  }

  const codes = text('codes')?.split(' ')
  const roster = study.roster.filter(({ code }) => codes?.includes(code) ?? true)
  return (
    <>
      <div className="row">
        <Button variant="primary" icon={Play} busy={handover.isPending} onClick={() => handOver({})}>
          Start a participant
        </Button>
        <Button disabled={handover.isPending} onClick={() => handOver({ role: 'pilot' })}>
          Start a pilot
        </Button>
        <Button icon={Drama} disabled={study.job?.status === 'running'} onClick={() => setRehearsing(true)}>
          Rehearse
        </Button>
        <span className="muted small push">The screen is theirs until you enter the passphrase.</span>
      </div>
      <Failed error={handover.error} />
      {remote.length > 0 && <Callout tone="warning">Participants' text is sent to {remote.join(', ')}.</Callout>}
      {study.roster.length === 0 ? (
        <Empty icon={UserRound} title="Nobody has taken part yet">
          Rehearse first, then run a pilot. Neither counts in the results.
        </Empty>
      ) : (
        <Card
          flush
          title={codes && <span role="status">{counted(roster.length, 'participant')} behind that number</span>}
          actions={codes && <Button onClick={() => choose(noSelection)}>Show everyone</Button>}
        >
          <table className="table">
            <thead>
              <tr>
                {['Code', 'Role', 'Version', 'Conditions, in order', 'State'].map((title) => (
                  <th key={title}>{title}</th>
                ))}
                <th>
                  <span className="visually-hidden">Actions</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {roster.map(({ code, role, version, conditions, finished, abandoned }) => (
                <tr key={code}>
                  <th scope="row">
                    <Link className="people-code" href={carriedTo(`/studies/${study.id}/participants/${code}`)}>
                      {code}
                    </Link>
                  </th>
                  <td>
                    <Badge tone={roleTones[role]}>{role}</Badge>
                  </td>
                  <td>{version}</td>
                  <td>{conditions.join(' → ')}</td>
                  <td className={finished ? undefined : 'muted'}>
                    {finished ? 'Finished' : abandoned ? 'Abandoned' : 'Unfinished'}
                  </td>
                  <td>
                    <div className="studies-actions">
                      {!finished && !abandoned && role !== 'rehearsal' && (
                        <Button disabled={handover.isPending} onClick={() => handOver({ code })}>
                          Resume
                        </Button>
                      )}
                      <Menu
                        label={`Actions for ${code}`}
                        items={[
                          ...(finished || abandoned || role === 'rehearsal'
                            ? []
                            : [{ label: 'Mark as abandoned', icon: UserRoundX, onSelect: () => askToAbandon(code) }]),
                          { label: 'Erase', icon: Trash2, danger: true, onSelect: () => askToErase(code) },
                        ]}
                      />
                    </div>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </Card>
      )}
      {study.receipts.length > 0 && (
        <Card title="Receipts of erasure">
          {study.receipts.map(({ code, role, version, erasedOn }) => (
            <p key={code}>
              <span className="people-code">{code}</span>{' '}
              <span className="muted">
                ({role}, version {version}) was erased on {erasedOn}.
              </span>
            </p>
          ))}
        </Card>
      )}
      {rehearsing && <Rehearse study={study.id} onClose={() => setRehearsing(false)} />}
    </>
  )
}

function Rehearse({ study, onClose }: { study: string; onClose: () => void }): ReactNode {
  const profiles = useRoute('studies.profiles', {})
  const rehearse = useAction('studies.rehearse')
  const [chosen, choose] = useState<string>()
  const profile = chosen ?? profiles.data?.[0].id ?? ''
  return (
    <Dialog
      title="Rehearse the study"
      onClose={onClose}
      onSubmit={() => rehearse.mutate({ study, profile }, { onSuccess: onClose })}
      actions={
        <Button type="submit" variant="primary" busy={rehearse.isPending} disabled={!profile}>
          Start rehearsal
        </Button>
      }
    >
      <p className="muted">
        The model judge plays a LikeBench profile through every step. This does not freeze the design.
      </p>
      <Loaded query={profiles}>
        {(all) => (
          <Select
            label="Profile"
            options={all.map(({ id, name, type }) => ({ value: id, label: `${name ?? id} (${type})` }))}
            value={profile}
            onChange={choose}
          />
        )}
      </Loaded>
      <Failed error={rehearse.error} />
    </Dialog>
  )
}
