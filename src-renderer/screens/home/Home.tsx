import './home.css'
import { ArrowRight, MessagesSquare, Play, Plus, Swords } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAction, useRoute, type OutputOf } from '../../api.ts'
import { Button, LinkButton } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { Page } from '../../components/Page.tsx'
import { Failed, Loaded } from '../../components/states.tsx'
import { navigate } from '../../frame/hash-location.ts'
import { MachineFacts } from '../models/MachineFacts.tsx'
import { useModels } from '../models/model-status.ts'
import { blankDrafts } from '../new-experiment/draft-store.ts'
import { startFrom } from '../new-experiment/spec-files.ts'
import { useRuns } from '../runs/run-list.ts'
import { RunRows } from '../runs/RunRows.tsx'

const recentCount = 5

export function Home(): ReactNode {
  const samples = useRoute('samples.list', {})
  const machine = useModels()
  const runs = useRuns().data ?? []
  return (
    <Page
      title="Home"
      description="Find out how a local model should talk to a person, and whether they like it."
      actions={
        <LinkButton href="/new" variant="primary" icon={Plus}>
          New experiment
        </LinkButton>
      }
    >
      <Loaded query={samples}>
        {({ samples: shipped, bank }) => (
          <div className="columns home-samples">
            {shipped.map((sample) => (
              <Sample key={sample.id} sample={sample} />
            ))}
            <Card className="home-sample">
              <Play />
              <h2>Watch a run</h2>
              <p className="muted">Compare methods on the sample bank, and see their curves grow. It needs no model.</p>
              <Button onClick={() => startFrom({ ...blankDrafts.duels, name: 'Sample bank', data: { bank } })}>
                Try the sample bank
              </Button>
            </Card>
          </div>
        )}
      </Loaded>
      {runs.length > 0 && (
        <Card
          title="Recent runs"
          flush
          actions={
            <LinkButton href="/runs" variant="ghost">
              All runs <ArrowRight />
            </LinkButton>
          }
        >
          <RunRows runs={runs.slice(0, recentCount)} />
        </Card>
      )}
      <div className="columns">
        <Card
          title="Personalise for me"
          description="Judge a few pairs of answers yourself, and keep the persona that wins."
          actions={<LinkButton href="/personal">Begin</LinkButton>}
        />
        <Card
          title="Study people"
          description="Let participants judge blind duels, with consent and erasure built in."
          actions={<LinkButton href="/studies/new">New study</LinkButton>}
        />
      </div>
      <Card
        title="This machine"
        actions={
          <LinkButton href="/models" variant="ghost">
            Set up models <ArrowRight />
          </LinkButton>
        }
      >
        <Loaded query={machine} label="Looking for model servers…">
          {(status) => <MachineFacts status={status} />}
        </Loaded>
      </Card>
    </Page>
  )
}

function Sample({ sample }: { sample: OutputOf<'samples.list'>['samples'][number] }): ReactNode {
  const open = useAction('samples.open')
  return (
    <Card className="home-sample">
      {sample.kind === 'duels' ? <Swords /> : <MessagesSquare />}
      <h2>{sample.title}</h2>
      <p className="muted">{sample.description}</p>
      <Failed error={open.error} />
      <Button
        aria-label={`Open sample: ${sample.title}`}
        busy={open.isPending}
        onClick={() => open.mutate({ id: sample.id }, { onSuccess: (run) => navigate(`/runs/${run.id}`) })}
      >
        Open sample
      </Button>
    </Card>
  )
}
