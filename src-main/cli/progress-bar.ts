import cliProgress from 'cli-progress'
import { formatDuration } from '../figures/duration.ts'
import type { ReportProgress } from '../foundation/progress.ts'
import { timeLeftEstimator } from '../foundation/time-left.ts'

/** On stderr. A log file gets a line every ten seconds instead. */
export function progressBar(): { update: ReportProgress; stop: () => void } {
  const bar = new cliProgress.SingleBar(
    {
      format: '{bar} {percentage}% {stage}{left}',
      barsize: 24,
      noTTYOutput: true,
      notTTYSchedule: 10_000,
      clearOnComplete: process.stderr.isTTY,
    },
    cliProgress.Presets.shades_classic,
  )
  const timeLeft = timeLeftEstimator()
  return {
    update(progress) {
      const seconds = timeLeft(progress)
      const labels = { stage: progress.stage, left: seconds === null ? '' : `, ${formatDuration(seconds)} left` }
      if (!bar.isActive) bar.start(progress.total, progress.done, labels)
      bar.setTotal(progress.total)
      bar.update(progress.done, labels)
    },
    stop: () => bar.stop(),
  }
}
