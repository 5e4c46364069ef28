import { KeyRound, LockKeyhole, Trash2 } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { Route, Switch, useLocation } from 'wouter'
import { call, queryClient, useAction, useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Menu } from '../../components/Menu.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { Page } from '../../components/Page.tsx'
import { Progress } from '../../components/Progress.tsx'
import { askToConfirm } from '../../components/questions.tsx'
import { Loaded } from '../../components/states.tsx'
import { Tabs } from '../../components/Tabs.tsx'
import { useAddress } from '../../frame/address.ts'
import { ChangePassphrase, Unlock } from '../people/passphrase.tsx'
import { DataSheet } from './DataSheet.tsx'
import { RecordView } from './RecordView.tsx'
import { Results } from './Results.tsx'
import { Revision } from './Revision.tsx'
import { Roster } from './Roster.tsx'
import { noSelection, type Study } from './study.ts'

const back = { href: '/studies', label: 'Studies' }

export function StudyPage({ id }: { id: string }): ReactNode {
  const query = useRoute(
    'studies.get',
    { study: id },
    { watch: true, poll: (latest) => (latest?.job?.status === 'running' ? 500 : 3000) },
  )
  if (query.data && !query.isError) return <OpenStudy key={id} study={query.data} />
  return (
    <Page title="Study" back={back}>
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  )
}

function OpenStudy({ study }: { study: Study }): ReactNode {
  const [, navigate] = useLocation()
  const { carriedTo } = useAddress()
  const [unlock, lock, remove, stop] = [
    useAction('studies.unlock'),
    useAction('studies.lock'),
    useAction('studies.delete'),
    useAction('studies.stop'),
  ]
  const { id, job } = study
  const base = `/studies/${id}`

  const [changingPassphrase, setChangingPassphrase] = useState(false)
  useEffect(() => {
    // Wherever the study was locked, the page must forget what it read and sent.
    if (study.unlocked) return
    queryClient.getMutationCache().clear()
    for (const name of ['studies.record', 'studies.report']) queryClient.removeQueries({ queryKey: [name] })
  }, [study.unlocked])

  async function askToDelete(): Promise<void> {
    const body = `"${study.name}" is erased for good, with every participant's data and every receipt.`
    if (!(await askToConfirm({ title: 'Erase the study?', body, action: 'Erase study', danger: true }))) return
    await remove.mutateAsync({ study: id })
    navigate('/studies')
  }

  const actions = study.unlocked && (
    <>
      <Button
        icon={LockKeyhole}
        busy={lock.isPending}
        onClick={() => lock.mutate({ study: id }, { onError: reportFailure })}
      >
        Lock
      </Button>
      <Menu
        label="More"
        items={[
          { label: 'Change passphrase', icon: KeyRound, onSelect: () => setChangingPassphrase(true) },
          { label: 'Erase study', icon: Trash2, danger: true, onSelect: askToDelete },
        ]}
      />
      {changingPassphrase && (
        <ChangePassphrase
          change={(both) => call('studies.changePassphrase', { study: id, ...both })}
          onClose={() => setChangingPassphrase(false)}
        />
      )}
    </>
  )
  const tabs = [
    ['', 'Participants'],
    ['/results', 'Results'],
    ['/design', 'Design'],
    ['/sheet', 'Data sheet'],
  ].map(([path, title]) => ({ href: carriedTo(base + path, noSelection), title }))
  return (
    <Page
      title={study.name}
      back={back}
      actions={actions}
      description={`Version ${study.version}, ${study.frozen ? 'frozen' : 'a draft'} · ${study.conditions.join(', ')}`}
    >
      <Tabs label="Study" tabs={tabs} />
      {study.problem && <Callout tone="warning">The last participant met a problem: {study.problem}</Callout>}
      {job?.status === 'running' && (
        <div className="studies-job">
          <Progress {...job.progress} secondsLeft={job.secondsLeft} />
          <Button busy={stop.isPending} onClick={() => stop.mutate({ study: id, job: job.id })}>
            Stop
          </Button>
        </div>
      )}
      {job?.status === 'failed' && (
        <Callout
          tone="danger"
          action={<Button onClick={() => stop.mutate({ study: id, job: job.id })}>Dismiss</Button>}
        >
          {job.message}
        </Callout>
      )}
      <Switch>
        <Route path={`${base}/sheet`}>
          <DataSheet study={study} />
        </Route>
        {!study.unlocked && (
          <Route>
            <Unlock
              title="The study is locked"
              action={{ ...unlock, mutate: (passphrase) => unlock.mutate({ study: id, passphrase }) }}
            >
              Its participants' data is encrypted under its passphrase.
            </Unlock>
          </Route>
        )}
        <Route path={`${base}/results`}>
          <Results study={study} />
        </Route>
        <Route path={`${base}/design`}>
          <Revision study={study} />
        </Route>
        <Route path={`${base}/participants/:code`}>{({ code }) => <RecordView study={study} code={code} />}</Route>
        <Route>
          <Roster study={study} />
        </Route>
      </Switch>
    </Page>
  )
}
