import { z } from 'zod'
import { reportFormats } from '../reports/formats/formats.ts'
import type { Lab } from '../store/lab.ts'
import { removeReview } from '../store/reviews.ts'
import { inPool, task } from '../runs/tasks.ts'
import { pairChoices } from '../studies/review/pairs.ts'
import { reviewReport } from '../studies/review/report.ts'
import { choosePair, listReviews, nextTask, rateTurn, reviewableRuns, startReview } from '../studies/review/review.ts'
import { ratings } from '../studies/review/turns.ts'
import { reportFiles } from './report-files.ts'
import { nothing, route } from '../foundation/route.ts'

const ofRun = z.strictObject({ run: z.string() })
const ofReview = ofRun.extend({ reviewer: z.string() })
const ofItem = ofReview.extend({ position: z.int().min(0) })
/** In a run of duels, `turns` counts pairs. */
const started = ofRun.extend({ turns: z.int().min(1).max(1000), fresh: z.boolean().default(false) })
const exported = ofRun.extend({ format: z.enum(reportFormats) })

export const reviewTasks = {
  start: task('Drawing the sample', ({ db }, { run, turns, fresh }: z.output<typeof started>) => ({
    reviewer: startReview(db, run, turns, { fresh }),
  })),
  report: task('Comparing the ratings', ({ db }, run: string) => reviewReport(db, run)),
  export: task('Exporting the review', ({ db }, { run, format }: z.output<typeof exported>) =>
    reportFiles(reviewReport(db, run), format),
  ),
}

export function reviewRoutes(lab: Lab) {
  const { db } = lab
  return {
    'reviews.runs': route(nothing, () => reviewableRuns(db)),
    'reviews.list': route(ofRun, ({ run }) => listReviews(db, run)),
    'reviews.start': route(started, (input) => inPool(lab, reviewTasks.start, input)),
    'reviews.next': route(ofReview, (key) => nextTask(db, key)),
    'reviews.rate': route(ofItem.extend({ scores: ratings }), ({ position, scores, ...key }) =>
      rateTurn(db, key, position, scores),
    ),
    'reviews.choose': route(ofItem.extend({ choice: z.enum(pairChoices) }), ({ position, choice, ...key }) =>
      choosePair(db, key, position, choice),
    ),
    'reviews.delete': route(ofReview, (key) => removeReview(db, key)),
    'reviews.report': route(ofRun, ({ run }) => inPool(lab, reviewTasks.report, run)),
    'reviews.export': route(exported, (input) => inPool(lab, reviewTasks.export, input)),
  }
}
