import { withSubject } from '../../figures/captions.ts'
import { counted } from '../../figures/format.ts'
import type { Report } from '../../figures/types.ts'
import { withoutFolders } from '../../foundation/spec-paths.ts'
import { correctedFigures, correctedTables } from '../../reports/corrected.ts'
import { unusedReviewWarnings } from '../../reports/random-sample.ts'
import type { Database } from '../../store/database.ts'
import { isFinished, readReviews } from '../../store/reviews.ts'
import { getRun } from '../../store/runs.ts'
import { reviewableOf } from './review.ts'

/** Only finished reviews count, because seeing the judge's scores would unblind the rest of one. */
export function reviewReport(db: Database, runId: string): Report {
  const run = getRun(db, runId)
  const reviewable = reviewableOf(run)
  const { item, words } = reviewable
  const reviews = readReviews<object>(db, run.id)
  const finished = reviews.filter(isFinished)
  const { items, tables, tidy } = reviewable.agreement(db, run, finished)
  const corrected = reviewable.corrected(db, run)
  const warnings = unusedReviewWarnings(reviews, corrected?.reviewers)
  const unfinished = reviews.length - finished.length
  const source =
    item === 'turn'
      ? 'The conversations are simulated.'
      : `The responses are ${run.source === 'live' ? 'a live model’s' : 'recorded'}.`
  const subject = `A blind review of "${run.name}". ${source}`
  return {
    title: `Blind review: ${run.name}`,
    provenance: `${counted(items, item)} rated in ${counted(finished.length, 'finished review')}, against the model judge. ${source}`,
    warnings: [...(unfinished > 0 ? [`Left out: ${counted(unfinished, 'unfinished review')}.`] : []), ...warnings],
    tables: withSubject([...tables, ...correctedTables(corrected, words)], subject),
    figures: withSubject(correctedFigures(corrected, words), subject),
    tidy,
    manifest: { run: run.id, reviewers: finished.map(({ reviewer }) => reviewer), spec: withoutFolders(run.spec) },
  }
}
