import type { Kind } from '../../runs/kind.ts'
import { judgesCommand } from './commands.ts'
import { itemsTable } from './data-tables.ts'
import { judgesExperiment } from './experiment.ts'
import { dropFailedItems, hasFailedItems } from './failures.ts'
import { judgesReport, judgesSummary } from './report.ts'
import { judgeRoutes } from './routes.ts'
import { judgesSpec, type JudgesSpec } from './spec.ts'

export const judges = {
  name: 'judges',
  spec: judgesSpec,
  prepare: judgesExperiment,
  report: judgesReport,
  summary: judgesSummary,
  dataTables: [itemsTable],
  failures: { exist: hasFailedItems, drop: dropFailedItems },
  routes: judgeRoutes,
  commands: judgesCommand,
} satisfies Kind<JudgesSpec>
