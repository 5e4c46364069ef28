import { z } from 'zod'
import { route } from '../foundation/route.ts'
import { reportFormats } from '../reports/formats/formats.ts'
import { readExhibits, withExhibits } from '../reports/judge-check.ts'
import { reportOf } from '../runs/report.ts'
import { inPool, task } from '../runs/tasks.ts'
import type { Lab } from '../store/lab.ts'
import { getRun } from '../store/runs.ts'
import { reportFiles } from './report-files.ts'

const ofRun = z.strictObject({ run: z.string(), against: z.string().optional(), published: z.boolean().optional() })
/** Without `exhibits`, a judge check's rows only say where `results.exhibits` finds their texts. */
const shown = ofRun.extend({ exhibits: z.boolean().default(true) })
const exported = ofRun.extend({ format: z.enum(reportFormats) })

export const reportTasks = {
  show: task('Building the report', ({ db }, { run, exhibits, ...options }: z.output<typeof shown>) => {
    const { tidy: _, ...report } = reportOf(db, getRun(db, run), options)
    return exhibits ? { ...report, tables: report.tables.map((table) => withExhibits(db, table)) } : report
  }),
  export: task('Exporting the report', ({ db }, { run, format, ...options }: z.output<typeof exported>) =>
    reportFiles(reportOf(db, getRun(db, run), options), format),
  ),
}

/** For runs of every kind. */
export function reportRoutes(lab: Lab) {
  return {
    'results.report': route(shown, (input) => inPool(lab, reportTasks.show, input)),
    'results.exhibits': route(z.strictObject({ run: z.string(), check: z.string(), row: z.int().min(0) }), (place) =>
      readExhibits(lab.db, place),
    ),
    'results.export': route(exported, (input) => inPool(lab, reportTasks.export, input)),
  }
}
