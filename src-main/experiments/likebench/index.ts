import type { Kind } from '../../runs/kind.ts'
import { cohortCommand } from './cohort/commands.ts'
import { importTask } from './cohort/routes.ts'
import { likebenchDataTables } from './data-tables.ts'
import { likebenchExperiment } from './experiment.ts'
import { dropFailedConversations, hasFailedSteps } from './failures.ts'
import { judgeCheckDocument } from './judge/check.ts'
import { likebenchReport, likebenchSummary } from './report.ts'
import { likebenchRoutes } from './routes.ts'
import { likebenchSpec, type LikeBenchSpec } from './spec.ts'
import { likebenchTallies } from './tallies.ts'

export const likebench = {
  name: 'likebench',
  spec: likebenchSpec,
  formSpec: { assistants: [{ model: 'any', mode: 'duels' }] },
  prepare: likebenchExperiment,
  report: likebenchReport,
  summary: likebenchSummary,
  dataTables: likebenchDataTables,
  failures: { exist: hasFailedSteps, drop: dropFailedConversations },
  judgeCheckDocument,
  tallies: likebenchTallies,
  sample: {
    title: 'Do simulated users like the assistant?',
    description:
      'A short live LikeBench run on SmolLM3-3B: three assistants between a ceiling and a floor, with twelve simulated users.',
  },
  routes: likebenchRoutes,
  tasks: [importTask],
  commands: cohortCommand,
} satisfies Kind<LikeBenchSpec>
