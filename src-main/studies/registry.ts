import { randomBytes } from 'node:crypto'
import { InputError } from '../foundation/errors.ts'
import { hashOf } from '../foundation/hash.ts'
import type { PinnedModel } from '../models/types.ts'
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
import { normalCode } from './privacy/codes.ts'
import { createSafe, destroySafe, destroyVault, safeFolder, type Safe } from './privacy/vaults.ts'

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
): Promise<{ study: Study; safe: Safe }> {
  const study = { id: randomBytes(4).toString('hex'), name, createdAt: new Date().toISOString() }
  const safe = await createSafe(safeFolder(lab, study.id), passphrase)
  lab.db
    .transaction(() => {
      saveStudy(lab.db, study)
      saveVersion(lab.db, study.id, 1, design)
    })
    .immediate()
  return { study, safe }
}

/** Changes a draft in place, and discards its rehearsals. A frozen version stays as it is, and gets a successor. */
export function reviseStudy(lab: Lab, id: string, name: string, design: Design): number {
  return lab.db
    .transaction(() => {
      const study = getStudy(lab, id)
      saveStudy(lab.db, { ...study, name })
      const latest = getVersion(lab, study.id)
      if (hashOf(latest.design) === hashOf(design)) return latest.version
      const version = latest.version + Number(latest.models !== null)
      for (const { code } of listParticipants(lab.db, study.id).filter((person) => person.version === version)) {
        destroyVault(safeFolder(lab, study.id), code)
        removeParticipant(lab.db, code)
      }
      saveVersion(lab.db, study.id, version, design)
      return version
    })
    .immediate()
}

export function eraseStudy(lab: Lab, { id }: Study): void {
  destroySafe(safeFolder(lab, id))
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
  return listVersions(lab.db, study) as Version[]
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
    withdrawn: listReceipts(lab.db, study.id).length,
  }
}
