import { setTimeout } from 'node:timers/promises'
import { serverWarningsDocument } from '../reports/warnings.ts'
import { InputError, Interruption, messageOf } from '../foundation/errors.ts'
import type { Progress } from '../foundation/progress.ts'
import { withPrompts } from '../foundation/prompts.ts'
import { timeLeftEstimator } from '../foundation/time-left.ts'
import { openGateway } from '../models/gateway.ts'
import type { Gateway } from '../models/types.ts'
import { diskFull, storeFault } from '../store/faults.ts'
import type { Lab } from '../store/lab.ts'
import { getRun, saveRunDocument, updateRun, type Run } from '../store/runs.ts'
import { breakFrom } from './identity.ts'
import { experimentOf } from './kinds.ts'
import { lockRun } from './lock.ts'
import { pinModels } from './pins.ts'
import { retryTime } from './retry.ts'
import { parseSpec } from './spec.ts'

/** How one stretch of work on a run ended. */
export interface Attempt {
  status: Run['status']
  cause: string | null
  /** Whether the user's input is at fault. */
  badInput: boolean
  liveCalls: number
}

const tickMilliseconds = 400

/**
 * Works on a requested run until it finishes or stops. If another process has it, waits for that one, and takes over
 * only if it has died.
 */
export async function attemptRun(lab: Lab, runId: string, signal: AbortSignal): Promise<Attempt> {
  let release = lockRun(lab, runId)
  while (!release) {
    if (signal.aborted)
      return { status: 'running', cause: 'Another process is running it.', badInput: false, liveCalls: 0 }
    await setTimeout(100)
    release = lockRun(lab, runId)
  }
  try {
    const run = getRun(lab.db, runId)
    const wanted = run.status === 'queued' || run.status === 'running'
    return wanted
      ? await work(lab, run, signal)
      : { status: run.status, cause: run.cause, badInput: false, liveCalls: 0 }
  } finally {
    release()
  }
}

async function work(lab: Lab, run: Run, outside: AbortSignal): Promise<Attempt> {
  const { db } = lab
  const spec = parseSpec(run.spec, `Run ${run.id}`)
  const requested = new AbortController()
  const signal = AbortSignal.any([outside, requested.signal])
  const gateway = openGateway(lab, {
    contextTokens: spec.contextTokens,
    pinned: run.manifest.models,
    runId: run.id,
    retryBefore: retryTime(db, run.id),
    signal,
  })
  const started = performance.now()
  const timeLeft = timeLeftEstimator()
  let progress = run.progress

  const save = (change: Partial<Run>): void => {
    const { live, stored } = gateway.counts()
    const seconds = run.seconds + (performance.now() - started) / 1000
    updateRun(db, run.id, {
      progress,
      seconds,
      liveCalls: run.liveCalls + live,
      storedCalls: run.storedCalls + stored,
      ...change,
    })
  }
  const tick = setInterval(() => {
    // On a busy lab, each further write would wait as long again.
    if (signal.aborted) return
    try {
      const { request } = getRun(db, run.id)
      if (request) requested.abort(request)
      save({})
    } catch (error) {
      requested.abort(error)
    }
  }, tickMilliseconds)

  let ending: Omit<Attempt, 'liveCalls'> = { status: 'finished', cause: null, badInput: false }
  try {
    save({ status: 'running', cause: null, request: null })
    await withPrompts(run.manifest.prompts, () =>
      execute(lab, run, gateway, signal, (update) => (progress = { ...update, secondsLeft: timeLeft(update) })),
    )
    progress = null
  } catch (error) {
    if (process.env.PERSONA_LAB_DEBUG) console.error(error)
    ending = endingOf(lab, signal.aborted ? signal.reason : error)
    requested.abort(error)
  }
  clearInterval(tick)
  try {
    save({ status: ending.status, cause: ending.cause, request: null })
  } catch (error) {
    ending = endingOf(lab, error)
  }
  return { ...ending, liveCalls: gateway.counts().live }
}

async function execute(
  lab: Lab,
  run: Run,
  gateway: Gateway,
  signal: AbortSignal,
  progress: (update: Progress) => void,
): Promise<void> {
  const spec = parseSpec(run.spec, `Run ${run.id}`)
  const experiment = await experimentOf(spec, lab.db)
  const broken = breakFrom(run, experiment)
  if (broken) throw new Interruption(`It cannot go on, because ${broken}. Undo that, or start the spec as a new run.`)
  const models = { ...(await pinModels(gateway, experiment.models)), ...run.manifest.models }
  updateRun(lab.db, run.id, { manifest: { ...run.manifest, models } })
  saveRunDocument(lab.db, run.id, serverWarningsDocument, gateway.warnings())
  await experiment.execute({ db: lab.db, gateway, runId: run.id, signal, progress })
}

function endingOf(lab: Lab, reason: unknown): Omit<Attempt, 'liveCalls'> {
  if (reason === 'pause' || reason === 'cancel')
    return { status: reason === 'pause' ? 'paused' : 'cancelled', cause: null, badInput: false }
  const isFull = (reason as NodeJS.ErrnoException | null)?.code === 'ENOSPC'
  const fault = isFull ? diskFull(lab.file) : storeFault(reason, lab.file)
  if (fault) return { status: 'paused', cause: fault.message, badInput: false }
  return {
    status: reason instanceof Interruption ? 'paused' : 'failed',
    cause: messageOf(reason),
    badInput: reason instanceof InputError,
  }
}
