import { existsSync, readdirSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import path from 'node:path'
import { min } from 'd3'
import { suggestion } from '../../../datasets/validate.ts'
import { slug } from '../../../figures/format.ts'
import { InputError } from '../../../foundation/errors.ts'
import type { Lab } from '../../../store/lab.ts'
import { cohortText, loadCohort, loadSavedCohort, saveCohort, shippedCohortFile } from './file.ts'
import type { Cohort } from './schema.ts'

export const shippedName = 'shipped'

export interface CohortEntry {
  name: string
  /** What a spec's `cohort.file` takes. */
  file: string
  profiles: number
  social: number
  /** The most sessions that every profile has priors for. */
  sessions: number
  edition: number | null
  source: string | null
}

export interface KeepOptions {
  name: string
  replace?: boolean
}

const folderOf = (lab: Lab): string => path.join(lab.folder, 'cohorts')

const fileOf = (lab: Lab, name: string): string =>
  name === shippedName ? shippedCohortFile : path.join(folderOf(lab), `${name}.json`)

function namesIn(lab: Lab): string[] {
  const files = existsSync(folderOf(lab)) ? readdirSync(folderOf(lab)).filter((file) => file.endsWith('.json')) : []
  return [...new Set([shippedName, ...files.map((file) => path.basename(file, '.json')).sort()])]
}

function entryOf(lab: Lab, name: string, { profiles, edition, source }: Cohort): CohortEntry {
  return {
    name,
    file: fileOf(lab, name),
    profiles: profiles.length,
    social: profiles.filter(({ type }) => type === 'social').length,
    sessions: min(profiles, ({ priors }) => priors.length)!,
    edition: edition ?? null,
    source: source ?? null,
  }
}

/** The shipped cohort, then the lab's. A file that no longer reads is a problem, and hides no other. */
export async function listCohorts(lab: Lab): Promise<{ cohorts: CohortEntry[]; problems: string[] }> {
  const cohorts: CohortEntry[] = []
  const problems: string[] = []
  for (const name of namesIn(lab)) {
    try {
      cohorts.push(entryOf(lab, name, await loadSavedCohort(fileOf(lab, name))))
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      problems.push(error.message)
    }
  }
  return { cohorts, problems }
}

export async function openCohort(lab: Lab, name: string): Promise<Cohort> {
  const names = namesIn(lab)
  const known = [name, slug(name)].find((each) => names.includes(each))
  if (!known) throw new InputError(`This lab has no cohort "${name}". ${suggestion(name, names)}`)
  return loadSavedCohort(fileOf(lab, known))
}

/** Whether keeping the cohort under this name would lose nothing. */
async function isFreeFor(lab: Lab, name: string, cohort: Cohort): Promise<boolean> {
  const file = fileOf(lab, name)
  return !existsSync(file) || (await readFile(file, 'utf8')) === cohortText(cohort)
}

/**
 * Never overwrites another cohort unless told to: a taken name gets a number, as in `pilot-2`. Keeping the same cohort
 * again changes nothing.
 */
export async function keepCohort(lab: Lab, cohort: Cohort, options: KeepOptions): Promise<CohortEntry> {
  const mayTake = async (name: string): Promise<boolean> =>
    name !== shippedName && (options.replace || (await isFreeFor(lab, name, cohort)))
  let name = slug(options.name)
  for (let copy = 2; !(await mayTake(name)); copy++) name = `${slug(options.name)}-${copy}`
  await saveCohort(cohort, fileOf(lab, name))
  return entryOf(lab, name, cohort)
}

export async function importCohort(lab: Lab, file: string, options: Partial<KeepOptions> = {}): Promise<CohortEntry> {
  return keepCohort(lab, await loadCohort(file), { ...options, name: options.name ?? path.parse(file).name })
}
