import { InputError } from '../foundation/errors.ts'
import { fieldError } from '../foundation/field-errors.ts'
import { openGateway } from '../models/gateway.ts'
import { pinOf } from '../models/locate.ts'
import type { PinnedModel } from '../models/types.ts'
import type { Lab } from '../store/lab.ts'
import { appendQuery } from '../store/person.ts'
import {
  addParticipant,
  freezeVersion,
  listParticipants,
  markAbandoned,
  removeParticipant,
  saveReceipt,
  type Participant,
  type Receipt,
  type Role,
} from '../store/studies.ts'
import { assignedConditions, queriesFor } from './assignment.ts'
import { unfitness } from './model-roles.ts'
import { saveDocument } from './play/documents.ts'
import type { Protocol } from './play/protocol.ts'
import { newCode } from './privacy/codes.ts'
import { createVault, destroyVault, vaultsFolder, type MasterKey } from './privacy/vaults.ts'
import type { Version } from './registry.ts'

export interface Enrolment {
  study: string
  version: Version
  role: Role
  models: Record<string, PinnedModel>
  /** By default a new one. */
  code?: string
}

/** Fails if a model is missing or of the wrong kind, or if it has changed since the version was frozen. */
export async function checkModels(
  lab: Lab,
  { generator, embedder }: Protocol['models'],
  pinned?: Record<string, PinnedModel> | null,
): Promise<Record<string, PinnedModel>> {
  const gateway = openGateway(lab, { pinned: pinned ?? undefined })
  async function check(role: keyof Protocol['models'], name: string): Promise<PinnedModel> {
    const model = await gateway.describe(name).catch((error: unknown) => {
      throw error instanceof InputError ? fieldError(`models.${role}`, error.message) : error
    })
    const fault = await unfitness(lab, role, model)
    if (fault) throw fieldError(`models.${role}`, fault)
    return pinOf(model)
  }
  const found = await Promise.all([check('generator', generator), check('embedder', embedder)])
  return pinned ?? { [generator]: found[0], [embedder]: found[1] }
}

/** The first thing stored about a person. It takes the first free slot, and freezes the version unless it is a rehearsal. */
export function enrol(
  lab: Lab,
  masterKey: MasterKey,
  { study, version: { version, design }, role, models, code = newCode() }: Enrolment,
): Participant {
  return lab.db
    .transaction(() => {
      const peers = listParticipants(lab.db, study).filter(
        (other) => other.version === version && other.role === role && !other.abandoned,
      )
      const gap = peers.findIndex(({ slot }, index) => slot !== index)
      const participant = { code, study, version, role, slot: gap === -1 ? peers.length : gap }
      addParticipant(lab.db, participant)
      if (role !== 'rehearsal') freezeVersion(lab.db, study, version, models)

      const { seed, rounds, personas, replyTokens, temperature } = design
      const protocol: Protocol = {
        ...{ seed, rounds, personas, replyTokens, temperature },
        owner: participant.code,
        methods: assignedConditions(design, participant),
        models: design.models,
        pinned: models,
        // A model has no reading time to fill.
        lookAhead: design.lookAhead && role !== 'rehearsal',
        showsBest: false,
      }
      const db = createVault(masterKey, participant.code)
      db.transaction(() => {
        saveDocument(db, 'consent', { at: new Date().toISOString() })
        saveDocument(db, 'course', protocol)
        for (const query of queriesFor(design, participant.code)) appendQuery(db, query)
      })()
      db.close()
      return { ...participant, finished: false, abandoned: false }
    })
    .immediate()
}

/** Frees the slot of someone who will not come back. Their data stays. */
export function abandon(lab: Lab, { code, finished }: Participant): void {
  if (finished) throw new InputError(`${code} has finished, and so keeps their place.`)
  markAbandoned(lab.db, code)
}

/** The receipt comes last, so that it never stands for data that is still there. A rehearsal leaves none behind. */
export function withdraw(lab: Lab, { code, study, version, role }: Participant): Receipt {
  destroyVault(vaultsFolder(lab, study), code)
  const receipt = { code, study, version, role, erasedOn: new Date().toISOString().slice(0, 10) }
  lab.db
    .transaction(() => {
      removeParticipant(lab.db, code)
      if (role !== 'rehearsal') saveReceipt(lab.db, receipt)
    })
    .immediate()
  return receipt
}
