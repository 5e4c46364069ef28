import { FlaskConical, Plus, Upload } from 'lucide-react'
import type { ReactNode } from 'react'
import { useRoute as usePath } from 'wouter'
import { matcher } from '../../../src-main/figures/search.ts'
import { Button, LinkButton } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { TextField } from '../../components/fields.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { Page } from '../../components/Page.tsx'
import { Empty, Loaded } from '../../components/states.tsx'
import { useAddress } from '../../frame/address.ts'
import { importRun } from './run-commands.ts'
import { isActive, useRuns, type ListedRun } from './run-list.ts'
import { RunPage } from './RunPage.tsx'
import { RunRows } from './RunRows.tsx'

export function Runs(): ReactNode {
  const [, opened] = usePath('/runs/:id/*?')
  return opened ? <RunPage key={opened.id} id={opened.id} /> : <AllRuns />
}

function AllRuns(): ReactNode {
  const runs = useRuns()
  return (
    <Page
      title="Runs"
      description="Started here or from the command line."
      actions={
        <>
          <Button icon={Upload} onClick={() => importRun().catch(reportFailure)}>
            Import…
          </Button>
          <LinkButton href="/new" variant="primary" icon={Plus}>
            New experiment
          </LinkButton>
        </>
      }
    >
      <Loaded query={runs}>{(all) => (all.length > 0 ? <RunGroups runs={all} /> : <NoRuns />)}</Loaded>
    </Page>
  )
}

function RunGroups({ runs }: { runs: ListedRun[] }): ReactNode {
  const { text, choose } = useAddress()
  const search = text('q') ?? ''
  const isMatch = matcher(search)
  const found = runs.filter(({ name, id }) => isMatch(`${name} ${id}`))
  const groups = {
    Queue: ['running', 'queued', 'paused'].flatMap((status) => found.filter((run) => run.status === status).reverse()),
    History: found.filter((run) => !isActive(run) && run.status !== 'paused'),
  }
  return (
    <>
      <TextField
        type="search"
        label="Search runs"
        hideLabel
        placeholder="Search runs"
        value={search}
        onChange={(q) => choose({ q })}
      />
      {Object.entries(groups).map(
        ([title, group]) =>
          group.length > 0 && (
            <Card key={title} title={title} flush>
              <RunRows runs={group} />
            </Card>
          ),
      )}
      {found.length === 0 && <Empty title="No run has that name" />}
    </>
  )
}

function NoRuns(): ReactNode {
  return (
    <Card>
      <Empty icon={FlaskConical} title="No runs yet" action={<LinkButton href="/new">New experiment</LinkButton>}>
        Open a sample from Home, or start an experiment on your own data.
      </Empty>
    </Card>
  )
}
