import type { Moment } from './conversations.ts'
import type { Database } from './database.ts'

export interface ReviewKey {
  run: string
  reviewer: string
}

export interface SampledTurn extends Moment {
  assistant: string
  profile: string
  seed: number
}

export interface ReviewItem extends SampledTurn {
  reviewer: string
  position: number
  /** By metric, null for NA. Null itself until the turn is rated. */
  scores: Record<string, number | null> | null
}

export function saveReviewSample(db: Database, key: ReviewKey, turns: SampledTurn[]): void {
  const insert = db.prepare(
    'INSERT INTO likebench_reviews VALUES (@run, @reviewer, @position, @assistant, @profile, @session, @turn, NULL, @seed)',
  )
  db.transaction(() => turns.forEach((turn, position) => insert.run({ ...turn, ...key, position }))).immediate()
}

/** The first rating stands. */
export function saveRating(db: Database, key: ReviewKey, position: number, scores: object): void {
  db.prepare(
    `UPDATE likebench_reviews SET scores = @scores
     WHERE run_id = @run AND reviewer = @reviewer AND position = @position AND scores IS NULL`,
  ).run({ ...key, position, scores: JSON.stringify(scores) })
}

export function readReviewItems(db: Database, run: string): ReviewItem[] {
  return db
    .prepare<[string], Omit<ReviewItem, 'scores'> & { scores: string | null }>(
      `SELECT reviewer, position, assistant, profile, seed, session, turn, scores FROM likebench_reviews
       WHERE run_id = ? ORDER BY reviewer, position`,
    )
    .all(run)
    .map((row) => ({ ...row, scores: JSON.parse(row.scores ?? 'null') }))
}

export function removeReview(db: Database, key: ReviewKey): void {
  db.prepare('DELETE FROM likebench_reviews WHERE run_id = @run AND reviewer = @reviewer').run(key)
}
