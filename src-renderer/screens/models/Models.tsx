import { Boxes, RefreshCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { Badge } from '../../components/Badge.tsx'
import { Button } from '../../components/Button.tsx'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Page } from '../../components/Page.tsx'
import { Empty, Loaded } from '../../components/states.tsx'
import { MachineFacts } from './MachineFacts.tsx'
import { useModels, type MachineStatus } from './model-status.ts'
import { ServersCard } from './ServersCard.tsx'
import { SetupCard } from './SetupCard.tsx'

export function Models(): ReactNode {
  const query = useModels()
  return (
    <Page
      title="Models"
      description="What this machine can run."
      actions={
        <Button icon={RefreshCw} busy={query.isFetching} onClick={() => query.refetch()}>
          Check again
        </Button>
      }
    >
      <Loaded query={query} label="Looking for model servers…">
        {(status) => (
          <>
            <Card>
              <MachineFacts status={status} />
              {status.problem && <Callout tone="warning">{status.problem}</Callout>}
              {status.backend.note && <Callout>{status.backend.note}</Callout>}
            </Card>
            <SetupCard status={status} />
            <Card title="Installed" flush>
              <ModelTable models={status.models} />
            </Card>
          </>
        )}
      </Loaded>
      <ServersCard statuses={query.data?.servers ?? []} />
    </Page>
  )
}

function ModelTable({ models }: Pick<MachineStatus, 'models'>): ReactNode {
  if (models.length === 0) {
    return (
      <Empty icon={Boxes} title="No models yet">
        Get a set above. The tiny one is enough to try a live run.
      </Empty>
    )
  }
  return (
    <div className="result-table" role="group" aria-label="Installed models" tabIndex={0}>
      <table className="table">
        <thead>
          <tr>
            <th>Model</th>
            <th>Use</th>
            <th className="number">Size</th>
            <th className="number">Context tokens</th>
            <th>Servers</th>
            <th>Digest</th>
          </tr>
        </thead>
        <tbody>
          {models.map(({ name, digest, cloud, embeds, bytes, longestContext, servers }) => (
            <tr key={name + digest}>
              <th scope="row">{name}</th>
              <td>{cloud ? <Badge tone="warning">Cloud-backed, so refused</Badge> : embeds ? 'Embeddings' : 'Text'}</td>
              <td className="number">
                {bytes === null
                  ? '–'
                  : bytes < 1e9
                    ? `${Math.round(bytes / 1e6)} MB`
                    : `${(bytes / 1e9).toFixed(1)} GB`}
              </td>
              <td className="number">{longestContext?.toLocaleString('en') ?? '–'}</td>
              <td>{servers.join(', ')}</td>
              <td className="muted">
                <code title={digest}>{digest.slice(0, 12)}</code>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
