import { promptsIn } from '../foundation/prompts.ts'
import { checkLikeBenchJudge, describeLikeBench, likebenchWorkload, runLikeBench } from '../likebench/experiment.ts'
import { duelExperiment } from './duels/experiment.ts'
import type { Experiment } from './kind.ts'
import type { Spec } from './spec.ts'

export async function experimentOf(spec: Spec): Promise<Experiment> {
  if (spec.kind === 'duels') return duelExperiment(spec)
  return {
    source: 'live',
    prompts: promptsIn('likebench', 'personas'),
    revision: 1,
    warnings: [],
    ...(await describeLikeBench(spec)),
    workload: (access) => likebenchWorkload(spec, access),
    checkJudge: (gateway) => checkLikeBenchJudge(spec, gateway),
    execute: (context) => runLikeBench(spec, context),
  }
}
