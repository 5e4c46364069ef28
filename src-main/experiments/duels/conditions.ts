import { duelJudges } from '../../judges/index.ts'
import { hashOf } from '../../foundation/hash.ts'
import type { DuelsSpec } from './spec.ts'

/** One combination of a sweep's values. */
export interface Condition extends Pick<DuelsSpec, 'feedback' | 'models' | 'personas'> {
  /** In words, and empty with no sweep. */
  name: string
  values: Record<string, string | number>
}

export function conditionsOf(spec: DuelsSpec): Condition[] {
  const { feedback, personas } = spec
  const models = { ...spec.models, reference: spec.models.reference ?? spec.models.generator }
  let conditions: Omit<Condition, 'name'>[] = [{ feedback, personas, models, values: {} }]
  for (const group of ['personas', 'feedback', 'models'] as const) {
    for (const [key, list] of Object.entries<(string | number)[] | undefined>(spec.sweep[group] ?? {})) {
      if (!list) continue
      conditions = conditions.flatMap((condition) =>
        list.map((value) => ({
          ...condition,
          [group]: { ...condition[group], [key]: value },
          values: { ...condition.values, [`${group}.${key}`]: value },
        })),
      )
    }
  }
  const distinct = new Map(conditions.map(withoutIdleJudge).map((condition) => [hashOf(condition), condition]))
  return [...distinct.values()].map((condition) => ({
    ...condition,
    name: Object.entries(condition.values)
      .map(([key, value]) => `${key} = ${value}`)
      .join(', '),
  }))
}

/** Under ROUGE feedback the judge model does nothing, so conditions that differ only in it are one. */
function withoutIdleJudge(condition: Omit<Condition, 'name'>): Omit<Condition, 'name'> {
  if (duelJudges[condition.feedback.judge].usesModel) return condition
  const { 'models.judge': _, ...values } = condition.values
  return { ...condition, values, models: { ...condition.models, judge: undefined } }
}
