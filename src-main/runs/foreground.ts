// A run that its caller waits for, as the command line and the library do. The app queues its runs instead.
import type { Work } from '../foundation/progress.ts'
import { runWarnings } from '../reports/warnings.ts'
import type { Lab } from '../store/lab.ts'
import { findRun, getRun, readRunDocument, type Run } from '../store/runs.ts'
import type { Attempt } from './attempt.ts'
import type { RunOptions } from './command-line.ts'
import type { JudgeCheck } from './kind.ts'
import { kindOf } from './kinds.ts'
import { launchRun } from './launch.ts'
import { requestRun, runFor } from './registry.ts'
import { runDocument } from './report.ts'
import { reopenFailed } from './retry.ts'
import type { SpecInput } from './spec.ts'

export interface Watcher extends Work {
  /** Called once for each warning that is known while the run works, or when it stops unfinished. */
  warn(warning: string): void
}

export interface Ended extends Pick<Attempt, 'badInput' | 'liveCalls'> {
  run: Run
  document: ReturnType<typeof runDocument>
}

/** Starts or resumes the run of a spec whose paths are absolute, and waits until it finishes or stops. */
export async function runInForeground(
  lab: Lab,
  spec: SpecInput,
  { name, fresh, retryFailed }: RunOptions & { name?: string },
  watcher: Watcher,
): Promise<Ended> {
  const started = new Date()
  const begun = await runFor(lab, spec, { name, fresh })
  const warned = new Set<string>()
  function warn(warning: string): void {
    if (!warned.has(warning)) watcher.warn(warning)
    warned.add(warning)
  }
  let attempt = await follow(lab, begun, { ...watcher, warn })
  if (retryFailed && attempt.status === 'finished' && (await reopenFailed(lab, begun.id, started))) {
    const retried = await follow(lab, getRun(lab.db, begun.id), { ...watcher, warn })
    attempt = { ...retried, liveCalls: attempt.liveCalls + retried.liveCalls }
  }
  const { status, cause, badInput, liveCalls } = attempt
  const run = { ...getRun(lab.db, begun.id), status, cause }
  const document = runDocument(lab.db, run, { liveCalls })
  if (status !== 'finished') document.warnings.forEach(warn)
  return { run, document, badInput, liveCalls }
}

/** Shows a run's progress, and its warnings as soon as they are known, while another process does the work. */
async function follow(lab: Lab, run: Run, { progress, signal, warn }: Watcher): Promise<Attempt> {
  if (run.status === 'finished') return { status: 'finished', cause: null, badInput: false, liveCalls: 0 }
  requestRun(lab, run.id)
  const { judgeCheckDocument: document } = kindOf(run)
  const watch = setInterval(() => {
    const check = document ? (readRunDocument(lab.db, run.id, document) as JudgeCheck | undefined) : undefined
    for (const warning of [...runWarnings(lab.db, run), ...(check?.warnings ?? [])]) warn(warning)
    const current = findRun(lab.db, run.id)
    if (current?.status === 'running' && current.progress) progress(current.progress)
  }, 400)
  return launchRun(lab, run.id, signal).finally(() => clearInterval(watch))
}
