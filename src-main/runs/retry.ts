// A retry drops the results that rest on failures, and resumes the run. Its gateway then asks for each failure again.
import { z } from 'zod'
import { readJudgeCheck } from '../reports/judge-check.ts'
import { isEstimate } from '../figures/format.ts'
import { InputError } from '../foundation/errors.ts'
import { withPrompts } from '../foundation/prompts.ts'
import { openGateway } from '../models/gateway.ts'
import { lostCalls, unlinkRefusedCalls } from '../store/calls.ts'
import type { Database } from '../store/database.ts'
import type { Lab } from '../store/lab.ts'
import { readReviews } from '../store/reviews.ts'
import { getRun, readRunDocument, removeRunDocument, saveRunDocument, updateRun, type Run } from '../store/runs.ts'
import { breakFrom } from './identity.ts'
import { experimentOf, kindOf } from './kinds.ts'
import { pinModels } from './pins.ts'
import { requireNoOtherRunning, requireLocal } from './registry.ts'
import { parseSpec } from './spec.ts'

const retryDocument = 'retry-before'

/** When the run's failures were last asked for again, as an ISO time. */
export function retryTime(db: Database, runId: string): string | undefined {
  return z
    .string()
    .optional()
    .parse(readRunDocument(db, runId, retryDocument))
}

/** Whether it is a finished run of this lab's own, with failures that a model or a module could mend. */
export function canRetry(db: Database, run: Run): boolean {
  if (run.origin !== 'local' || run.status !== 'finished') return false
  if (Object.keys(run.manifest.models).length === 0 && !run.manifest.files?.length) return false
  const { failures, judgeCheckDocument: check } = kindOf(run)
  const checked = check ? (readJudgeCheck(db, run.id, check)?.table.rows ?? []) : []
  const checkFailed = checked.some(({ cells: { failed } }) => Number(isEstimate(failed) ? failed.mean : failed) > 0)
  return checkFailed || failures.exist(db, run.id) || lostCalls(db, run.id).length > 0
}

/** Leaves the run paused, to ask again for the failures stored before `before`. False if nothing failed. */
export async function reopenFailed(lab: Lab, id: string, before: Date): Promise<boolean> {
  const { db } = lab
  const run = getRun(db, id)
  requireLocal(run)
  if (run.status !== 'finished') throw new InputError(`"${run.name}" is ${run.status}. Let it finish, then retry.`)
  if (!canRetry(db, run)) return false

  // Results are dropped only once it is known that the run can go on.
  const spec = parseSpec(run.spec, `Run ${id}`)
  const experiment = await withPrompts(run.manifest.prompts, () => experimentOf(spec, db))
  const broken = breakFrom(run, experiment)
  if (broken) throw new InputError(`"${run.name}" cannot be retried, because ${broken}. Start the spec as a new run.`)
  await pinModels(
    openGateway(lab, { contextTokens: spec.contextTokens, pinned: run.manifest.models }),
    experiment.models,
  )

  const { failures, judgeCheckDocument: check } = kindOf(run)
  db.transaction(() => {
    // Another process may have begun the same retry.
    if (getRun(db, id).status !== 'finished') return
    requireNoOtherRunning(lab, id, 'retry')
    requireNoReview(db, id)
    failures.drop(db, id)
    if (check) removeRunDocument(db, id, check)
    unlinkRefusedCalls(db, id)
    saveRunDocument(db, id, retryDocument, before.toISOString())
    updateRun(db, id, { status: 'paused', cause: 'Resume it to ask again for its failed calls.' })
  }).immediate()
  return true
}

/** What a retry mends had no chance to be drawn, so a review's sample would no longer be random. */
function requireNoReview(db: Database, id: string): void {
  const [review] = readReviews(db, id)
  if (!review) return
  throw new InputError(
    `The review by "${review.reviewer}" is a sample of results that a retry would change. Delete that review, or duplicate the run and retry the copy.`,
  )
}
