import { Plus, Users } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link, Route, Switch, useLocation } from 'wouter'
import { useAction, useRoute } from '../../api.ts'
import { Badge } from '../../components/Badge.tsx'
import { Button, LinkButton } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { Page } from '../../components/Page.tsx'
import { Empty, Failed, Loaded } from '../../components/states.tsx'
import { useDraft } from '../../drafts.ts'
import { useNewPassphrase } from '../people/passphrase.tsx'
import { DesignForm } from './DesignForm.tsx'
import { starterDraft } from './draft.ts'
import './studies.css'
import { StudyPage } from './StudyPage.tsx'

export function Studies(): ReactNode {
  return (
    <Switch>
      <Route path="/studies/new" component={NewStudy} />
      <Route path="/studies/:id/*?">{({ id }) => <StudyPage id={id} />}</Route>
      <Route component={StudyList} />
    </Switch>
  )
}

function StudyList(): ReactNode {
  const create = (
    <LinkButton href="/studies/new" variant="primary" icon={Plus}>
      New study
    </LinkButton>
  )
  return (
    <Page
      title="Studies"
      description="People judge the duels, blind, and their data stays encrypted on this machine."
      actions={create}
    >
      <Loaded query={useRoute('studies.list', {})}>
        {(studies) =>
          studies.length === 0 ? (
            <Empty icon={Users} title="No study yet">
              Design one, rehearse it with a simulated participant, and take its data sheet to your ethics board.
            </Empty>
          ) : (
            <Card flush>
              <table className="table">
                <thead>
                  <tr>
                    <th>Study</th>
                    <th>Design</th>
                    {['Started', 'Finished', 'Pilots', 'Withdrawn'].map((title) => (
                      <th key={title} className="number">
                        {title}
                      </th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {studies.map((study) => (
                    <tr key={study.id}>
                      <th scope="row">
                        <Link href={`/studies/${study.id}`}>{study.name}</Link>
                        <div className="muted small studies-plain">{study.conditions.join(', ')}</div>
                      </th>
                      <td>
                        <Badge tone={study.frozen ? 'accent' : 'neutral'}>
                          Version {study.version}, {study.frozen ? 'frozen' : 'draft'}
                        </Badge>
                      </td>
                      {[study.participants, study.finished, study.pilots, study.withdrawn].map((count, index) => (
                        <td key={index} className="number">
                          {count}
                        </td>
                      ))}
                    </tr>
                  ))}
                </tbody>
              </table>
            </Card>
          )
        }
      </Loaded>
    </Page>
  )
}

function NewStudy(): ReactNode {
  const [, navigate] = useLocation()
  const { passphrase, fields } = useNewPassphrase()
  const create = useAction('studies.create')
  const draft = useDraft('new study', starterDraft)
  function onSuccess({ id }: { id: string }): void {
    navigate(`/studies/${id}`)
    draft.discard()
  }
  return (
    <Page
      title="New study"
      back={{ href: '/studies', label: 'Studies' }}
      description="The design can change freely until the first person consents."
    >
      <DesignForm
        draft={draft}
        error={create.error}
        onSubmit={(written) => passphrase && create.mutate({ ...written, passphrase }, { onSuccess })}
      >
        <Card
          title="Privacy"
          description="This passphrase encrypts the participants' data, and ends participant mode. It cannot be recovered."
        >
          {fields}
        </Card>
        <Failed error={create.error} />
        <div className="row">
          <Button type="submit" variant="primary" busy={create.isPending} disabled={!passphrase}>
            Create study
          </Button>
          {draft.isEdited && <Button onClick={draft.discard}>Discard changes</Button>}
        </div>
      </DesignForm>
    </Page>
  )
}
