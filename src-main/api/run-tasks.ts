// What the routes of runs leave to the pool, because it reads data files or all the rows of a run.
import { exportTable, type TableExport } from '../runs/data-tables.ts'
import { checkJudgeOf, planSpec } from '../runs/plan.ts'
import { deleteRun, runFor } from '../runs/registry.ts'
import { reopenFailed } from '../runs/retry.ts'
import type { SpecInput } from '../runs/spec.ts'
import { task } from '../runs/tasks.ts'
import { exportRun, importRun } from '../runs/transfer.ts'

export const runTasks = {
  plan: task('Planning the run', (lab, { spec, pilot }: { spec: SpecInput; pilot: boolean }) =>
    planSpec(lab, spec, { pilot }),
  ),
  checkJudge: task('Checking the judge', (lab, spec: SpecInput) => checkJudgeOf(lab, spec)),
  create: task('Preparing the run', (lab, { spec, fresh }: { spec: SpecInput; fresh: boolean }) =>
    runFor(lab, spec, { fresh }),
  ),
  reopen: task('Preparing the retry', (lab, id: string) => reopenFailed(lab, id, new Date())),
  delete: task('Deleting the run', (lab, input: { id: string; withCalls: boolean }) => deleteRun(lab, input.id, input)),
  export: task(
    'Exporting the run',
    (lab, { id, path, withCalls }: { id: string; path: string; withCalls: boolean }, work) =>
      exportRun(lab, id, path, { withCalls, ...work }),
    { cleansUp: true },
  ),
  exportTable: task('Exporting the table', (lab, wanted: TableExport, work) => exportTable(lab, wanted, work), {
    cleansUp: true,
  }),
  import: task(
    'Importing the run',
    (lab, { path, origin }: { path: string; origin: 'imported' | 'sample' }, work) =>
      importRun(lab, path, origin, work),
    { cleansUp: true },
  ),
}
