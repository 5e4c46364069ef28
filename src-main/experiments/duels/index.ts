import type { Kind } from '../../runs/kind.ts'
import { dropFailedTrials, hasFailedTrials } from '../../store/failed-trials.ts'
import { bankCommand } from './commands.ts'
import { duelDataTables } from './data-tables/index.ts'
import { duelExperiment } from './experiment.ts'
import { duelReport } from './report.ts'
import { rescoreCommand } from './rescore/command.ts'
import { rescoringExperiment } from './rescore/experiment.ts'
import { duelRoutes } from './routes.ts'
import { duelSummary } from './scores/summary.ts'
import { duelsSpec, type DuelsSpec } from './spec.ts'
import { duelTallies } from './tallies.ts'

export const duels = {
  name: 'duels',
  spec: duelsSpec,
  // The sweep brings out the default judge model, and leaves the default feedback as it is.
  formSpec: { data: { file: 'any' }, sweep: { feedback: { judge: ['model'] } } },
  prepare: (spec, db) => (spec.rescore === undefined ? duelExperiment(spec) : rescoringExperiment(spec, db)),
  report: duelReport,
  summary: duelSummary,
  dataTables: duelDataTables,
  failures: { exist: hasFailedTrials, drop: dropFailedTrials },
  judgeCheckDocument: 'judge-check',
  tallies: duelTallies,
  sample: {
    title: 'Finding a persona in ten duels',
    description:
      'ID-TAP, scout and the baselines on a recorded bank. The users are fictional, and every text is model-written.',
  },
  routes: duelRoutes,
  commands(program, commandLine) {
    bankCommand(program, commandLine)
    rescoreCommand(program, commandLine)
  },
} satisfies Kind<DuelsSpec>
