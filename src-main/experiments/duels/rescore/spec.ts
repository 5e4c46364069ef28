// A spec that scores a run again is that run's own, with `rescore` and with other metrics or another evaluator.
import { z } from 'zod'
import { validate } from '../../../datasets/validate.ts'
import { InputError } from '../../../foundation/errors.ts'
import { fieldError } from '../../../foundation/field-errors.ts'
import { hashOf } from '../../../foundation/hash.ts'
import { mapPaths } from '../../../foundation/spec-paths.ts'
import { usesModel } from '../../../judges/index.ts'
import type { Database } from '../../../store/database.ts'
import { getRun, type Run } from '../../../store/runs.ts'
import { conditionsOf } from '../conditions.ts'
import { duelsSpec, type DuelsSpec } from '../spec.ts'
import { sweptValues } from '../sweep.ts'

export const rescoring = z.strictObject({
  metrics: z.array(z.unknown()).default([]),
  evaluator: z.string().optional(),
  judging: z.string().optional(),
})

/** The finished run of duels with this id, and its spec. */
export function rescored(db: Database, id: string): { run: Run; spec: DuelsSpec } {
  const run = getRun(db, id)
  if (run.kind !== 'duels') throw new InputError(`"${run.name}" is not a run of duels.`)
  if (run.status !== 'finished')
    throw new InputError(`"${run.name}" is ${run.status}. Let it finish, then score it again.`)
  return { run, spec: validate(duelsSpec, run.spec, `Run ${id}`) }
}

/** The run's own prompts and metrics come from its manifest, so their files need no longer exist. */
export function rescoringSpec(
  db: Database,
  id: string,
  { metrics, evaluator, judging }: z.output<typeof rescoring>,
): Record<string, unknown> & { kind: 'duels'; name: string } {
  const { run, spec } = rescored(db, id)
  if (metrics.length === 0 && evaluator === undefined && judging === undefined)
    throw new InputError('Name a metric or an evaluator to score the run with.')
  return {
    ...spec,
    name: `${run.name}, scored again`,
    rescore: id,
    prompts:
      spec.prompts &&
      Object.fromEntries(Object.entries(run.manifest.prompts).filter(([name]) => name in spec.prompts!)),
    metrics,
    judging: judging ?? spec.judging,
    models: { ...spec.models, evaluator: evaluator ?? spec.models.evaluator },
  }
}

/** Refuses a spec that would describe the stored duels wrongly. True if its evaluator has work to do. */
export function needsEvaluation(spec: DuelsSpec, original: DuelsSpec): boolean {
  const played = ({ models, thinking, ...rest }: DuelsSpec): string => {
    const free = { name: 0, rescore: 0, prompts: 0, metrics: 0, judging: 0 }
    const roles = { models: { ...models, evaluator: 0 }, thinking: { ...thinking, evaluator: 0 } }
    return hashOf(mapPaths({ ...rest, ...free, ...roles }, () => ''))
  }
  if (played(spec) !== played(original))
    throw fieldError(
      'rescore',
      `A spec with "rescore" may differ from that of run ${spec.rescore} only in its metrics and its evaluator. Remove "rescore" to play new duels.`,
    )
  const isJudged = conditionsOf(original).some(({ feedback }) => usesModel(feedback.judge))
  if (spec.judging !== original.judging && (isJudged || sweptValues(spec.sweep, 'judging')))
    throw fieldError('judging', `The duels were judged by ${original.judging}, so "judging" must stay as it was.`)
  if (spec.models.evaluator !== original.models.evaluator && sweptValues(spec.sweep, 'models.evaluator'))
    throw fieldError('models.evaluator', 'The run sweeps its evaluator. Add the new one to that sweep instead.')
  const evaluation = (each: DuelsSpec): string =>
    hashOf(
      conditionsOf(each).map(
        ({ models, spec: own }) => models.evaluator && [models.evaluator, own.judging, own.thinking?.evaluator],
      ),
    )
  return evaluation(spec) !== evaluation(original)
}
