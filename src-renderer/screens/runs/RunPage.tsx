import type { ReactNode } from 'react'
import { Callout } from '../../components/Callout.tsx'
import { Page } from '../../components/Page.tsx'
import { Loaded } from '../../components/states.tsx'
import { useRoute } from '../../api.ts'
import { ScoreAgain } from '../duel-results/ScoreAgain.tsx'
import { ExportTable } from './ExportTable.tsx'
import { RetryFailed } from './RetryFailed.tsx'
import { isActive } from './run-list.ts'
import { RunControls } from './RunControls.tsx'
import { RunProgress } from './RunRows.tsx'
import { describeRun, RunStatus } from './RunStatus.tsx'
import { resultScreens } from './result-screens.ts'

const back = { href: '/runs', label: 'Runs' }

export function RunPage({ id }: { id: string }): ReactNode {
  const query = useRoute('runs.get', { id }, { poll: (run) => (run ? (isActive(run) ? 1000 : 3000) : false) })
  const run = query.data
  if (!run || query.isError) {
    return (
      <Page title="Run" back={back}>
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    )
  }
  const Results = resultScreens[run.kind]
  return (
    <Page
      title={run.name}
      back={back}
      description={
        <div className="row">
          <RunStatus run={run} /> {describeRun(run)}
        </div>
      }
      actions={
        <>
          <RetryFailed run={run} />
          <ScoreAgain run={run} />
          <ExportTable run={run} />
          <RunControls run={run} />
        </>
      }
    >
      {run.status !== 'finished' && <RunProgress run={run} />}
      {run.cause && <Callout tone={run.status === 'failed' ? 'danger' : 'warning'}>{run.cause}</Callout>}
      {Results && <Results run={run} />}
    </Page>
  )
}
