import { readDocument, validate } from '../../datasets/document.ts'
import { resourcePath } from '../../foundation/locations.ts'
import { cohortLimits, cohortSchema } from './schema.ts'
import type { Cohort } from './types.ts'

export const shippedCohortFile: string = resourcePath('likebench', 'cohort.json')

export async function loadCohort(file: string = shippedCohortFile): Promise<Cohort> {
  return validate(cohortSchema, await readDocument(file, cohortLimits.bytes), file)
}
