import { writeFile } from 'node:fs/promises'
import { readYaml } from '../../../foundation/yaml.ts'
import { validateData } from '../../../datasets/validate.ts'
import { megabytes } from '../../../foundation/limits.ts'
import { readJson } from '../../../foundation/text-file.ts'
import { InputError } from '../../../foundation/errors.ts'
import { resourcePath } from '../../../foundation/locations.ts'
import { saveFile } from '../../../foundation/save-file.ts'
import { cohortLimits, cohortSchema, type Cohort } from './schema.ts'

export const shippedCohortFile: string = resourcePath('likebench', 'cohort.json')

/** A user's YAML or JSON file, or else the shipped cohort. */
export async function loadCohort(file?: string): Promise<Cohort> {
  if (file === undefined) return loadSavedCohort(shippedCohortFile)
  return validateData(cohortSchema, readYaml(file, cohortLimits.bytes), file)
}

/** A file that `saveCohort` wrote. Plain JSON parses many times faster than a document that may be YAML. */
export async function loadSavedCohort(file: string): Promise<Cohort> {
  const notJson = (cause: string): string => `is not valid JSON: ${cause}. Mend it, or import the cohort again.`
  return validateData(cohortSchema, readJson(file, cohortLimits.bytes, notJson), file)
}

export function cohortText(cohort: Cohort): string {
  return `${JSON.stringify(cohort, null, 1)}\n`
}

export async function saveCohort(cohort: Cohort, file: string): Promise<void> {
  const text = cohortText(cohort)
  if (Buffer.byteLength(text) > cohortLimits.bytes) {
    throw new InputError(`As JSON this cohort is over the limit of ${megabytes(cohortLimits.bytes)}. Split it.`)
  }
  await saveFile(file, (partial) => writeFile(partial, text))
}
