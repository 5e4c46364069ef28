import './runs.css'
import { MessagesSquare, Scale, Swords } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { Progress } from '../../components/Progress.tsx'
import type { ListedRun } from './run-list.ts'
import { RunControls } from './RunControls.tsx'
import { describeRun, RunStatus } from './RunStatus.tsx'

export function RunRows({ runs }: { runs: ListedRun[] }): ReactNode {
  return (
    <ul className="run-rows">
      {runs.map((run) => (
        <li key={run.id} className="run-row">
          {run.kind === 'duels' ? <Swords /> : run.kind === 'judges' ? <Scale /> : <MessagesSquare />}
          <div className="run-row-name">
            <Link href={`/runs/${run.id}`} className="truncate">
              {run.name}
            </Link>
            <span className="muted small truncate">{describeRun(run)}</span>
          </div>
          <RunStatus run={run} />
          <RunControls run={run} />
          {run.progress && (run.status === 'running' || run.status === 'paused') && (
            <div className="run-row-detail">
              <RunProgress run={run} />
            </div>
          )}
          {run.cause && <p className="run-row-detail small prose">{run.cause}</p>}
        </li>
      ))}
    </ul>
  )
}

export function RunProgress({ run: { progress, status } }: { run: ListedRun }): ReactNode {
  return progress && <Progress {...progress} secondsLeft={status === 'running' ? progress.secondsLeft : null} />
}
