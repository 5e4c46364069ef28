import { isDeepStrictEqual } from 'node:util'
import { sort } from 'd3'
import { z } from 'zod'
import { InputError } from '../../foundation/errors.ts'
import { randomFor, shuffled } from '../../foundation/random.ts'
import { describePrior, describeProfile } from '../../experiments/likebench/cohort/describe.ts'
import { metricNames, metrics, type Metric } from '../../experiments/likebench/cohort/types.ts'
import { judgedSpec, likebenchRun, readProfile } from '../../experiments/likebench/design.ts'
import { dialogueOf, type Dialogue } from '../../experiments/likebench/play/dialogue.ts'
import { rubricsOf, type Rubric } from '../../experiments/likebench/judge/rubrics.ts'
import { readTurnOutcomes, readTurns } from '../../store/conversations.ts'
import type { Database } from '../../store/database.ts'
import { readReviewItems, saveRating, saveReviewSample, type ReviewItem, type ReviewKey } from '../../store/reviews.ts'
import type { Run } from '../../store/runs.ts'
import { newCode } from '../privacy/codes.ts'

/** Every metric, with null for NA. */
export const ratings = z.record(z.enum(metrics), z.int().min(1).max(5).nullable())

export interface ReviewSummary {
  reviewer: string
  rated: number
  total: number
}

/** What the model judge was shown. The assistant's name and the judge's scores have no place here. */
export interface ReviewTask {
  position: number
  profile: string
  plan: string
  /** The last reply is the one to rate. */
  dialogue: Dialogue
  rubrics: (Rubric & { metric: Metric; name: string })[]
}

/**
 * Draws scored turns from each assistant equally. A larger sample of a run holds the smaller one, so reviewers rate the
 * same turns, each in an order of their own.
 */
export function startReview(db: Database, runId: string, count: number): string {
  const run = likebenchRun(db, runId)
  // The sample is drawn from what is stored, so it would hold only early profiles, and differ between reviewers.
  if (run.status !== 'finished') throw new InputError(`"${run.name}" is ${run.status}. Let it finish before a review.`)
  const scored = readTurnOutcomes(db, run.id).filter(({ status }) => status === 'scored')
  if (scored.length === 0) throw new InputError(`"${run.name}" has no scored turn. Review another run.`)
  const ranked = [...Map.groupBy(scored, ({ assistant }) => assistant)].flatMap(([assistant, turns]) =>
    shuffled(turns, randomFor('review', assistant)).map((turn, rank) => ({ ...turn, rank })),
  )
  const reviewer = newCode()
  const sample = sort(ranked, ({ rank }) => rank).slice(0, count)
  saveReviewSample(db, { run: run.id, reviewer }, shuffled(sample, randomFor('review order', reviewer)))
  return reviewer
}

export function listReviews(db: Database, run: string): ReviewSummary[] {
  return [...Map.groupBy(readReviewItems(db, run), ({ reviewer }) => reviewer)].map(([reviewer, items]) =>
    summaryOf(reviewer, items),
  )
}

/** The task is null once every turn is rated. */
export function nextTask(db: Database, key: ReviewKey): ReviewSummary & { task: ReviewTask | null } {
  const run = likebenchRun(db, key.run)
  const items = readReviewItems(db, run.id).filter(({ reviewer }) => reviewer === key.reviewer)
  if (items.length === 0) throw new InputError(`"${run.name}" has no review by ${key.reviewer}.`)
  const item = items.find(({ scores }) => scores === null)
  return { ...summaryOf(key.reviewer, items), task: item ? taskOf(db, run, item) : null }
}

/** The first rating stands, so a repeat of it counts once, and any other is refused. */
export function rateTurn(db: Database, key: ReviewKey, position: number, scores: Record<Metric, number | null>): void {
  saveRating(db, key, position, scores)
  const item = readReviewItems(db, key.run).find((each) => each.reviewer === key.reviewer && each.position === position)
  if (!item)
    throw new InputError(`Review ${key.reviewer} has no such turn, or was deleted. These ratings were not saved.`)
  if (!isDeepStrictEqual(item.scores, scores))
    throw new InputError('That turn was already rated elsewhere, and those ratings stand. These were not saved.')
}

function taskOf(db: Database, run: Run, item: ReviewItem): ReviewTask {
  const profile = readProfile(db, run.id, item.profile)
  const turns = readTurns(db, { runId: run.id, assistant: item.assistant, profile: item.profile, seed: item.seed })
  const spec = judgedSpec(db, run)
  const rubrics = rubricsOf(spec)
  const end = turns.findIndex(({ session, turn }) => session === item.session && turn === item.turn)
  return {
    position: item.position,
    profile: describeProfile(profile, spec.cohort.detail),
    plan: describePrior(profile.priors[item.session - 1]),
    dialogue: dialogueOf(turns.slice(0, end + 1)),
    rubrics: metrics.map((metric) => ({ metric, name: metricNames[metric], ...rubrics[metric] })),
  }
}

function summaryOf(reviewer: string, items: ReviewItem[]): ReviewSummary {
  return { reviewer, rated: items.filter(({ scores }) => scores !== null).length, total: items.length }
}
