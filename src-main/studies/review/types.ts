import type { Report, Table } from '../../figures/types.ts'
import type { Corrected, CorrectedWords } from '../../reports/corrected.ts'
import type { Database } from '../../store/database.ts'
import type { Review } from '../../store/reviews.ts'
import type { Run } from '../../store/runs.ts'

/** What a review needs of one kind of run. */
export interface Reviewable<Item, Task> {
  item: CorrectedWords['item']
  words: CorrectedWords
  /** Follows the run's name, where it has nothing to review. */
  lacking: string
  /** Whether a model judges anything in the run that a person could rate. */
  isJudged(db: Database, run: Run): boolean
  /** Every item, in the run's random order. */
  draw(db: Database, run: Run): Item[]
  /** What the model judge was shown. Whose it is, and how it was judged, have no place here. */
  task(db: Database, run: Run, item: Item, reviewer: string, position: number): Task
  agreement(db: Database, run: Run, finished: Review<Item>[]): Agreement
  /** As in the run's own report. */
  corrected(db: Database, run: Run): Corrected | null
}

export interface Agreement {
  /** Those that were rated, each counted once. */
  items: number
  tables: Table[]
  tidy: Report['tidy']
}
