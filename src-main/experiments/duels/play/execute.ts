import { sum } from 'd3'
import PQueue from 'p-queue'
import { refreshDuelCache } from '../scores/cache.ts'
import { withPrompts } from '../../../foundation/prompts.ts'
import { linkOwnersCalls } from '../../../store/calls.ts'
import { getRun } from '../../../store/runs.ts'
import { hasPool } from '../../../store/subjects.ts'
import { hasJoined, isTrialFinished, joinRun } from '../../../store/trials.ts'
import type { RunContext } from '../../../runs/kind.ts'
import { bankWorkers } from './bank-workers.ts'
import { prepareSubject } from './subject.ts'
import { playsInWorkers, playTrials } from './trial-play.ts'
import { scoreTexts, type LoadedMetric } from '../text-metrics.ts'
import type { TrialGroup } from './trial-groups.ts'

/** A persona takes about as long to write as this many rounds take to play. */
const personaWork = 3
/** A refresh reads every user so far, so doing it after each would take quadratic time. */
const refreshMilliseconds = 2000

export async function playGroups(
  groups: TrialGroup[],
  metrics: LoadedMetric[],
  { db, gateway, runId, progress, signal }: RunContext,
): Promise<void> {
  const digests = Object.values(getRun(db, runId).manifest.models).map(({ digest }) => digest)
  const waiting = groups.filter((group) => !hasJoined(db, runId, group.place))
  const total = sum(groups, workOf)
  let done = total - sum(waiting, workOf)
  let refreshed = performance.now()
  const failed = new AbortController()
  const stopped = AbortSignal.any([signal, failed.signal])
  const workers = bankWorkers(stopped)

  async function playGroup(group: TrialGroup): Promise<void> {
    stopped.throwIfAborted()
    let left = workOf(group)
    const advance = (stage: string, work: number): void => {
      left -= work
      done += work
      progress({ stage: `${stage}: user ${groups.indexOf(group) + 1} of ${groups.length}`, done, total })
    }
    // Two labels for the same method and options are one trial.
    const trials = [...new Map(group.trials.map((trial) => [trial.id, trial])).values()].filter(
      ({ id }) => !isTrialFinished(db, id),
    )
    advance('Preparing', 0)
    // What an earlier run built is not asked for again, so its calls are noted here.
    if (!group.user.recorded && hasPool(db, group.poolId)) linkOwnersCalls(db, runId, group.owner, digests)
    const subject = await prepareSubject(db, gateway, group, () => advance('Building personas', personaWork))
    advance('Playing duels', left - trials.length * group.spec.rounds * group.user.queries.length)
    if (trials.length > 0) {
      await playTrials(
        { db, gateway, workers, signal: stopped, advance: (work) => advance('Playing duels', work) },
        group,
        subject,
        trials,
      )
    }
    await scoreTexts(
      db,
      group.trials.map(({ id }) => id),
      metrics,
      stopped,
    )
    joinRun(db, runId, group.place, group.trials)
    if (performance.now() - refreshed < refreshMilliseconds) return
    refreshDuelCache(db, runId)
    refreshed = performance.now()
  }

  // Users overlap only where there are cores or servers to fill. One server is best given one user's prefixes at a time.
  const { generator, judge } = groups[0].condition.models
  const busiest = groups[0].user.recorded ? judge : generator
  const concurrency = groups.every(playsInWorkers) ? workers.size + 1 : busiest ? await gateway.parallelism(busiest) : 1
  const queue = new PQueue({ concurrency })
  for (const group of waiting) {
    const play = (): Promise<void> => withPrompts(group.condition.prompts, () => playGroup(group))
    void queue.add(() => play().catch((error: unknown) => failed.abort(error)))
  }
  await queue.onIdle()
  await workers.stop()
  stopped.throwIfAborted()
  refreshDuelCache(db, runId)
}

function workOf({ user, condition, trials, spec }: TrialGroup): number {
  return (
    (user.recorded || condition.ownPool ? 0 : condition.personas.count * personaWork) +
    trials.length * spec.rounds * user.queries.length
  )
}
