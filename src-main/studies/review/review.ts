// A blind review: a person rates a random sample of what a model judged, without knowing whose it is or how it was judged.
import { isDeepStrictEqual } from 'node:util'
import { max } from 'd3'
import { InputError } from '../../foundation/errors.ts'
import { randomFor, shuffled } from '../../foundation/random.ts'
import type { Database } from '../../store/database.ts'
import { readReviews, saveRating, saveReview, type Review, type ReviewKey, type Scores } from '../../store/reviews.ts'
import { getRun, listRuns, type Run } from '../../store/runs.ts'
import { newCode } from '../privacy/codes.ts'
import { pairReview, winOf, type PairChoice, type PairTask } from './pairs.ts'
import { turnReview, type TurnTask } from './turns.ts'
import type { Reviewable } from './types.ts'

export interface ReviewSummary {
  reviewer: string
  rated: number
  total: number
}

export type ReviewTask = (TurnTask | PairTask) & { position: number }

type AnyReviewable = Reviewable<object, TurnTask | PairTask>

const reviewables: Record<string, AnyReviewable | undefined> = { likebench: turnReview, duels: pairReview }

export function reviewableOf(run: Run): AnyReviewable {
  const reviewable = reviewables[run.kind]
  if (!reviewable) throw new InputError(`"${run.name}" is neither a LikeBench run nor a run of duels.`)
  return reviewable
}

export function reviewableRuns(db: Database): (Pick<Run, 'id' | 'name'> & Pick<AnyReviewable, 'item'>)[] {
  return listRuns(db)
    .filter((run) => reviewables[run.kind]?.isJudged(db, run))
    .map((run) => ({ id: run.id, name: run.name, item: reviewableOf(run).item }))
}

/**
 * Takes the first items of the run's random order, so that reviewers rate the same ones, each in an order of their own. A
 * `fresh` review starts after the items of all the others.
 */
export function startReview(db: Database, runId: string, count: number, { fresh = false } = {}): string {
  const run = getRun(db, runId)
  const { item, draw, lacking } = reviewableOf(run)
  // The sample is drawn from what is stored, so it would hold only early profiles, and differ between reviewers.
  if (run.status !== 'finished') throw new InputError(`"${run.name}" is ${run.status}. Let it finish before a review.`)
  const order = draw(db, run)
  if (order.length === 0) throw new InputError(`"${run.name}" ${lacking}`)
  const reviewer = newCode()
  db.transaction(() => {
    const offset = fresh ? (max(readReviews(db, run.id), (other) => other.offset + other.items.length) ?? 0) : 0
    const sample = order.slice(offset, offset + count)
    if (sample.length === 0) throw new InputError(`"${run.name}" has no new ${item} left. Rate the same ones again.`)
    saveReview(db, { run: run.id, reviewer }, offset, shuffled(sample, randomFor('review order', reviewer)))
  }).immediate()
  return reviewer
}

export function listReviews(db: Database, run: string): ReviewSummary[] {
  return readReviews(db, run).map(summaryOf)
}

/** The task is null once every item is rated. */
export function nextTask(db: Database, key: ReviewKey): ReviewSummary & { task: ReviewTask | null } {
  const run = getRun(db, key.run)
  const review = findReview(db, key)
  if (!review) throw new InputError(`"${run.name}" has no review by ${key.reviewer}.`)
  const next = review.items.find(({ scores }) => scores === null)
  if (!next) return { ...summaryOf(review), task: null }
  const { position, item } = next
  return { ...summaryOf(review), task: { position, ...reviewableOf(run).task(db, run, item, key.reviewer, position) } }
}

export function rateTurn(db: Database, key: ReviewKey, position: number, scores: Scores): void {
  rate(db, key, 'turn', position, scores)
}

export function choosePair(db: Database, key: ReviewKey, position: number, choice: PairChoice): void {
  rate(db, key, 'pair', position, { win: winOf(choice, key.reviewer, position) })
}

/** The first rating stands, so a repeat of it counts once, and any other is refused. */
function rate(db: Database, key: ReviewKey, item: AnyReviewable['item'], position: number, scores: Scores): void {
  const run = getRun(db, key.run)
  if (reviewableOf(run).item !== item) throw new InputError(`A review of "${run.name}" holds no ${item}s.`)
  saveRating(db, key, position, scores)
  const stored = findReview(db, key)?.items.find((each) => each.position === position)
  if (!stored)
    throw new InputError(`Review ${key.reviewer} has no such ${item}, or was deleted. These ratings were not saved.`)
  if (!isDeepStrictEqual(stored.scores, scores))
    throw new InputError(`That ${item} was already rated elsewhere, and those ratings stand. These were not saved.`)
}

function findReview(db: Database, key: ReviewKey): Review<object> | undefined {
  return readReviews<object>(db, key.run).find(({ reviewer }) => reviewer === key.reviewer)
}

function summaryOf({ reviewer, items }: Review<unknown>): ReviewSummary {
  return { reviewer, rated: items.filter(({ scores }) => scores !== null).length, total: items.length }
}
