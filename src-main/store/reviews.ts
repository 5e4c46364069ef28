import type { Database } from './database.ts'

export interface ReviewKey {
  run: string
  reviewer: string
}

/** A turn's by metric, with null for NA. A pair has one, "win": 1, 0.5 or 0 for the method's response. */
export type Scores = Record<string, number | null>

export interface Review<Item> {
  reviewer: string
  /** How many items of the run's random order come before these. */
  offset: number
  /** In the order in which they are shown. The scores are null until the item is rated. */
  items: { position: number; item: Item; scores: Scores | null }[]
}

export function saveReview(db: Database, key: ReviewKey, offset: number, items: object[]): void {
  const insert = db.prepare('INSERT INTO review_items VALUES (@run, @reviewer, @position, @offset, @item, NULL)')
  db.transaction(() =>
    items.forEach((item, position) => insert.run({ ...key, position, offset, item: JSON.stringify(item) })),
  ).immediate()
}

/** The first rating stands. */
export function saveRating(db: Database, key: ReviewKey, position: number, scores: Scores): void {
  db.prepare(
    `UPDATE review_items SET scores = @scores
     WHERE run_id = @run AND reviewer = @reviewer AND position = @position AND scores IS NULL`,
  ).run({ ...key, position, scores: JSON.stringify(scores) })
}

export function readReviews<Item>(db: Database, run: string): Review<Item>[] {
  const rows = db
    .prepare<[string], { reviewer: string; offset: number; position: number; item: string; scores: string | null }>(
      `SELECT reviewer, draw_offset AS "offset", position, item, scores FROM review_items
       WHERE run_id = ? ORDER BY reviewer, position`,
    )
    .all(run)
  return [...Map.groupBy(rows, ({ reviewer }) => reviewer)].map(([reviewer, own]) => ({
    reviewer,
    offset: own[0].offset,
    items: own.map(({ position, item, scores }) => ({
      position,
      item: JSON.parse(item),
      scores: JSON.parse(scores ?? 'null'),
    })),
  }))
}

export function isFinished({ items }: Review<unknown>): boolean {
  return items.every(({ scores }) => scores !== null)
}

export function removeReview(db: Database, key: ReviewKey): void {
  db.prepare('DELETE FROM review_items WHERE run_id = @run AND reviewer = @reviewer').run(key)
}
