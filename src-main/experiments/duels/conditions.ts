import { hashOf } from '../../foundation/hash.ts'
import { usesModel } from '../../judges/index.ts'
import { specWith, type DuelsSpec } from './spec.ts'
import { combinationsOf, shownValues, sweptKeys } from './sweep.ts'

/** One combination of a sweep's values. */
export interface Condition extends Pick<DuelsSpec, 'feedback' | 'models' | 'personas'> {
  /** In words, and empty with no sweep. */
  name: string
  /** By key, such as "personas.count", as reports show them. */
  values: Record<string, string | number>
  /** The run's spec with those values. */
  spec: DuelsSpec
}

/** Opens no file. */
export function conditionsOf(whole: DuelsSpec): Condition[] {
  const conditions = combinationsOf(sweptKeys(whole.sweep)).map((choices): Condition => {
    const spec = specWith(whole, choices)
    const { feedback, personas } = spec
    // Without a model judge its model does nothing, so conditions that differ only in it are one.
    const isJudged = usesModel(feedback.judge)
    const values = choices
      .filter(([{ name }]) => isJudged || name !== 'models.judge')
      .map(([key, value]) => [key.name, shownValues(key)[key.values.indexOf(value)]] as const)
    const models = {
      ...spec.models,
      reference: spec.models.reference ?? whole.models.generator,
      judge: isJudged ? spec.models.judge : undefined,
    }
    const name = values.map(([key, value]) => `${key} = ${value}`).join(', ')
    return { name, values: Object.fromEntries(values), spec, feedback, models, personas }
  })
  return [...new Map(conditions.map((condition) => [hashOf(condition.values), condition])).values()]
}
