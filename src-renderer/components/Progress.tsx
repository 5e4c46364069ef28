import type { ReactNode } from 'react'
import { formatDuration } from '../../src-main/figures/duration.ts'

interface ProgressProps {
  stage: string
  done: number
  total: number
  secondsLeft?: number | null
}

export function Progress({ stage, done, total, secondsLeft = null }: ProgressProps): ReactNode {
  const percent = total > 0 ? Math.min(100, Math.floor((100 * done) / total)) : 0
  return (
    <div className="progress">
      <span className="truncate">{stage}</span>
      <span className="number">
        {percent}%{secondsLeft !== null && ` · ${formatDuration(secondsLeft)} left`}
      </span>
      <progress aria-label={stage} max={100} value={percent} />
    </div>
  )
}
