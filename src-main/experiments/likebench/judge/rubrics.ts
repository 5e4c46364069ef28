import { readFileSync } from 'node:fs'
import { resourcePath } from '../../../foundation/locations.ts'
import type { Metric } from '../cohort/types.ts'

/** `poor`, `fair` and `excellent` anchor the scores 1, 3 and 5. */
export type Rubric = Record<'question' | 'poor' | 'fair' | 'excellent' | 'notApplicable', string>

export const rubrics: Record<Metric, Rubric> = JSON.parse(
  readFileSync(resourcePath('likebench', 'rubrics.json'), 'utf8'),
)
