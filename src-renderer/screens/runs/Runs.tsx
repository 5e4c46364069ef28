import { FlaskConical, Plus, Upload } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useRoute as usePath } from 'wouter'
import { Button, LinkButton } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { TextField } from '../../components/fields.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { Page } from '../../components/Page.tsx'
import { Empty, Loaded } from '../../components/states.tsx'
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
  const [search, setSearch] = useState('')
  const queue = ['running', 'queued', 'paused'].flatMap((status) =>
    runs.filter((run) => run.status === status).reverse(),
  )
  const ended = runs.filter((run) => !isActive(run) && run.status !== 'paused')
  const found = ended.filter(({ name, id }) => `${name} ${id}`.toLowerCase().includes(search.trim().toLowerCase()))
  return (
    <>
      {queue.length > 0 && (
        <Card title="Queue" flush>
          <RunRows runs={queue} />
        </Card>
      )}
      {ended.length > 0 && (
        <Card
          title="History"
          flush
          actions={
            <TextField
              type="search"
              label="Search runs"
              hideLabel
              placeholder="Search"
              value={search}
              onChange={setSearch}
            />
          }
        >
          {found.length > 0 ? <RunRows runs={found} /> : <Empty title="No run has that name" />}
        </Card>
      )}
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
