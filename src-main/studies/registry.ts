import { randomBytes } from 'node:crypto'
import { InputError } from '../foundation/errors.ts'
import { hashOf } from '../foundation/hash.ts'
import type { PinnedModel } from '../models/types.ts'
import { judgingKey } from '../judges/judging.ts'
import type { Lab } from '../store/lab.ts'
import {
  listParticipants,
  listReceipts,
  listStudies,
  listVersions,
  removeParticipant,
  removeStudy,
  saveStudy,
  saveVersion,
  type Participant,
  type Study,
} from '../store/studies.ts'
import type { Design } from './design.ts'
import { changedModels } from './model-roles.ts'
import { normalCode } from './privacy/codes.ts'
import { createMasterKey, destroyVaults, destroyVault, vaultsFolder, type MasterKey } from './privacy/vaults.ts'

export interface Version {
  version: number
  design: Design
  /** Null until the first person consents, which freezes the version. */
  models: Record<string, PinnedModel> | null
}

export interface StudySummary extends Study {
  version: number
  frozen: boolean
  conditions: string[]
  /** Over all versions, and without pilots and rehearsals. */
  participants: number
  finished: number
  pilots: number
  withdrawn: number
}

export async function createStudy(
  lab: Lab,
  name: string,
  design: Design,
  passphrase: string,
): Promise<{ study: Study; masterKey: MasterKey }> {
  const study = { id: randomBytes(4).toString('hex'), name, createdAt: new Date().toISOString() }
  const masterKey = await createMasterKey(vaultsFolder(lab, study.id), passphrase)
  lab.db
    .transaction(() => {
      saveStudy(lab.db, study)
      saveVersion(lab.db, study.id, 1, design)
    })
    .immediate()
  return { study, masterKey }
}

/** Tells what a study is called and how it is designed now from what it was before or after an edit. */
export function revisionOf(lab: Lab, { id, name }: Study): string {
  const { version, design } = getVersion(lab, id)
  return hashOf(name, version, design)
}

export interface Edit {
  name: string
  design: Design
  /** The revision that was edited. Without it, the edit replaces whatever there is. */
  revision?: string
}

/**
 * Changes a draft in place, and discards its rehearsals. A frozen version stays as it is, and gets a successor, also
 * for the same design if one of its models has been updated.
 */
export async function reviseStudy(
  lab: Lab,
  id: string,
  { name, design, revision }: Edit,
  closeVaults: () => Promise<void>,
): Promise<number> {
  function checkRevision(): Study {
    const study = getStudy(lab, id)
    if (revision === undefined || revision === revisionOf(lab, study)) return study
    throw new InputError('The study was changed elsewhere, so nothing was saved. Check it, and save again.')
  }
  const checked = getVersion(lab, id)
  const isSame = (version: Version): boolean => hashOf(version.design) === hashOf(design)
  const isOutdated = isSame(checked) && (await changedModels(lab, checked.models ?? {})).length > 0
  // Also before closing, so that an edit that is refused stops no rehearsal.
  checkRevision()
  await closeVaults()
  return lab.db
    .transaction(() => {
      const study = checkRevision()
      saveStudy(lab.db, { ...study, name })
      const latest = getVersion(lab, study.id)
      if (isSame(latest) && !(isOutdated && latest.version === checked.version)) return latest.version
      const version = latest.version + Number(latest.models !== null)
      for (const { code } of listParticipants(lab.db, study.id).filter((person) => person.version === version)) {
        destroyVault(vaultsFolder(lab, study.id), code)
        removeParticipant(lab.db, code)
      }
      saveVersion(lab.db, study.id, version, design)
      return version
    })
    .immediate()
}

export function eraseStudy(lab: Lab, { id }: Study): void {
  destroyVaults(vaultsFolder(lab, id))
  removeStudy(lab.db, id)
}

/** By id, or by a name that only one study has. */
export function getStudy(lab: Lab, reference: string): Study {
  const studies = listStudies(lab.db)
  const named = studies.filter(({ name }) => name.toLowerCase() === reference.trim().toLowerCase())
  const study = studies.find(({ id }) => id === reference) ?? (named.length === 1 ? named[0] : undefined)
  if (study) return study
  const fault =
    named.length > 1 ? `${named.length} studies are called "${reference}"` : `This lab has no study "${reference}"`
  throw new InputError(`${fault}. Find its id with "persona-lab study list".`)
}

export function versionsOf(lab: Lab, study: string): Version[] {
  // A design stored without `judging` gets the default, which is what it was run with.
  return (listVersions(lab.db, study) as Version[]).map((version) => ({
    ...version,
    design: { ...version.design, judging: judgingKey.parse(version.design.judging) },
  }))
}

/** The latest, unless one is named. */
export function getVersion(lab: Lab, study: string, version?: number): Version {
  const versions = versionsOf(lab, study)
  const found = version === undefined ? versions.at(-1) : versions.find((each) => each.version === version)
  if (!found) throw new InputError(`The study has no version ${version}. Its latest is ${versions.length}.`)
  return found
}

export function getParticipant(lab: Lab, study: string, typed: string): Participant {
  const code = normalCode(typed)
  const found = listParticipants(lab.db, study).find((participant) => participant.code === code)
  if (found) return found
  const receipt = listReceipts(lab.db, study).find((each) => each.code === code)
  throw new InputError(
    receipt
      ? `The data of ${code} was already erased, on ${receipt.erasedOn}.`
      : `The study has no participant "${typed}". Check the code against "persona-lab study list ${study}".`,
  )
}

export function summarise(lab: Lab, study: Study): StudySummary {
  const { version, design, models } = getVersion(lab, study.id)
  const everyone = listParticipants(lab.db, study.id)
  const participants = everyone.filter(({ role }) => role === 'participant')
  return {
    ...study,
    version,
    frozen: models !== null,
    conditions: design.conditions.map(({ label }) => label),
    participants: participants.length,
    finished: participants.filter(({ finished }) => finished).length,
    pilots: everyone.filter(({ role }) => role === 'pilot').length,
    withdrawn: listReceipts(lab.db, study.id).filter(({ role }) => role === 'participant').length,
  }
}
