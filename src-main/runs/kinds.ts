import { judgesExperiment } from '../experiments/judges/experiment.ts'
import {
  checkLikeBenchJudge,
  describeLikeBench,
  likebenchAdvice,
  likebenchWorkload,
  runLikeBench,
} from '../experiments/likebench/experiment.ts'
import { likebenchPrompts } from '../experiments/likebench/prompts.ts'
import { duelExperiment } from '../experiments/duels/experiment.ts'
import type { Experiment } from './kind.ts'
import type { Spec } from './spec.ts'

export async function experimentOf(spec: Spec): Promise<Experiment> {
  if (spec.kind === 'duels') return duelExperiment(spec)
  if (spec.kind === 'judges') return judgesExperiment(spec)
  return {
    source: 'live',
    prompts: likebenchPrompts(spec),
    revision: 1,
    warnings: [],
    ...(await describeLikeBench(spec)),
    workload: (access) => likebenchWorkload(spec, access),
    advice: (gateway) => likebenchAdvice(spec, gateway),
    checkJudge: (gateway) => checkLikeBenchJudge(spec, gateway),
    execute: (context) => runLikeBench(spec, context),
  }
}
