import { z } from 'zod'
import { route } from '../foundation/route.ts'
import { reportFormats } from '../reports/formats/formats.ts'
import { reportOf } from '../runs/report.ts'
import { inPool, task } from '../runs/tasks.ts'
import type { Lab } from '../store/lab.ts'
import { getRun } from '../store/runs.ts'
import { reportFiles } from './report-files.ts'

const shown = z.strictObject({ run: z.string(), against: z.string().optional() })
const exported = shown.extend({ format: z.enum(reportFormats) })

export const reportTasks = {
  show: task('Building the report', ({ db }, { run, against }: z.output<typeof shown>) => {
    const { tidy: _, ...report } = reportOf(db, getRun(db, run), against)
    return report
  }),
  export: task('Exporting the report', ({ db }, { run, against, format }: z.output<typeof exported>) =>
    reportFiles(reportOf(db, getRun(db, run), against), format),
  ),
}

/** For runs of every kind. */
export function reportRoutes(lab: Lab) {
  return {
    'results.report': route(shown, (input) => inPool(lab, reportTasks.show, input)),
    'results.export': route(exported, (input) => inPool(lab, reportTasks.export, input)),
  }
}
