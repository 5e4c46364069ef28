import { z } from 'zod'
import { reportFormats } from '../reports/formats/formats.ts'
import type { Lab } from '../store/lab.ts'
import { removeReview } from '../store/reviews.ts'
import { reviewReport } from '../studies/review/agreement.ts'
import { listReviews, nextTask, rateTurn, ratings, startReview } from '../studies/review/review.ts'
import { reportFiles } from './report-files.ts'
import { route } from '../foundation/route.ts'

const ofRun = z.strictObject({ run: z.string() })
const ofReview = ofRun.extend({ reviewer: z.string() })

export function reviewRoutes({ db }: Lab) {
  return {
    'reviews.list': route(ofRun, ({ run }) => listReviews(db, run)),
    'reviews.start': route(ofRun.extend({ turns: z.int().min(1).max(1000) }), ({ run, turns }) => ({
      reviewer: startReview(db, run, turns),
    })),
    'reviews.next': route(ofReview, (key) => nextTask(db, key)),
    'reviews.rate': route(
      ofReview.extend({ position: z.int().min(0), scores: ratings }),
      ({ position, scores, ...key }) => rateTurn(db, key, position, scores),
    ),
    'reviews.delete': route(ofReview, (key) => removeReview(db, key)),
    'reviews.report': route(ofRun, ({ run }) => reviewReport(db, run)),
    'reviews.export': route(ofRun.extend({ format: z.enum(reportFormats) }), ({ run, format }) =>
      reportFiles(reviewReport(db, run), format),
    ),
  }
}
