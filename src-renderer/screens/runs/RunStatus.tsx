import type { ReactNode } from 'react'
import { formatDuration } from '../../../src-main/figures/duration.ts'
import { Badge, type Tone } from '../../components/Badge.tsx'
import { hasStarted, kindNames, type ListedRun } from './run-list.ts'

const statuses: Record<ListedRun['status'], [string, Tone]> = {
  queued: ['Queued', 'neutral'],
  running: ['Running', 'accent'],
  paused: ['Paused', 'warning'],
  cancelled: ['Cancelled', 'neutral'],
  failed: ['Failed', 'danger'],
  finished: ['Finished', 'good'],
}

const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

export function RunStatus({ run }: { run: ListedRun }): ReactNode {
  if (run.status === 'paused' && !hasStarted(run)) return <Badge>Not started</Badge>
  const [label, tone] = statuses[run.status]
  return <Badge tone={tone}>{label}</Badge>
}

/** One line that says what a run is, and where its replies come from. */
export function describeRun(run: ListedRun): string {
  return [
    kindNames[run.kind],
    run.source === 'recorded' ? 'recorded replies' : run.kind === 'likebench' ? 'simulated users' : 'live models',
    run.origin !== 'local' && run.origin,
    run.status === 'running' && !run.here && 'started elsewhere',
    dateFormat.format(new Date(run.createdAt)),
    run.status === 'finished' && run.seconds >= 1 && `took ${formatDuration(run.seconds)}`,
  ]
    .filter(Boolean)
    .join(' · ')
}
