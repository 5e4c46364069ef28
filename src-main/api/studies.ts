import { z } from 'zod'
import { reportFormats } from '../reports/formats/formats.ts'
import type { Lab } from '../store/lab.ts'
import { listParticipants, listReceipts, listStudies, roles } from '../store/studies.ts'
import { assignedConditions } from '../studies/assignment.ts'
import { designSchema } from '../studies/design.ts'
import { createParticipantMode } from '../studies/participant-mode.ts'
import { abandon, withdraw } from '../studies/enrolment.ts'
import { createJobs } from '../studies/jobs.ts'
import { judgeStudy } from '../studies/judging.ts'
import { checkDesignModels } from '../studies/model-roles.ts'
import { createPersonal } from '../studies/personal/vault.ts'
import { dataSheet } from '../studies/privacy/data-sheet.ts'
import { createKeyring } from '../studies/privacy/keyring.ts'
import { changePassphrase, readVault, vaultsFolder, type MasterKey } from '../studies/privacy/vaults.ts'
import {
  createStudy,
  eraseStudy,
  getParticipant,
  getStudy,
  reviseStudy,
  revisionOf,
  summarise,
  versionsOf,
} from '../studies/registry.ts'
import { rehearsalProfiles, rehearse } from '../studies/rehearsal.ts'
import { recordOf } from '../studies/results/records.ts'
import { studyReport } from '../studies/results/report.ts'
import { assistantRoutes } from './assistant.ts'
import { participantRoutes, passphraseChange, withPassphrase } from './participant.ts'
import { personalRoutes } from './personal.ts'
import { reportFiles } from './report-files.ts'
import { nothing, route } from '../foundation/route.ts'

const written = {
  name: z.string().trim().min(1, 'Name the study.').max(200),
  design: designSchema,
}
const format = z.enum(reportFormats)

export function studyRoutes(lab: Lab) {
  const keyring = createKeyring(lab)
  const mode = createParticipantMode(lab, keyring)
  const jobs = createJobs(lab)
  const personal = createPersonal(lab)

  const ofStudy = z.strictObject({ study: z.string().transform((reference) => getStudy(lab, reference)) })
  const ofVersion = ofStudy.extend({ version: z.int().min(1).optional() })
  const ofScope = ofVersion.extend({ role: z.enum(roles).optional() })
  const ofPerson = ofStudy.extend({ code: z.string() })

  /** Closes every vault of an unlocked study. */
  async function settle(study: string): Promise<void> {
    keyring.masterKeyOf(study)
    await Promise.all([jobs.stop(study), mode.release(study)])
  }
  async function lock(study: string): Promise<void> {
    if (keyring.has(study)) await settle(study)
    keyring.lock(study)
  }
  const masterKeyOf = ({ id }: { id: string }): MasterKey => keyring.masterKeyOf(id)

  return {
    ...participantRoutes(mode),
    ...personalRoutes(lab, personal),
    ...assistantRoutes(lab, personal),
    'studies.list': route(nothing, () => listStudies(lab.db).map((study) => summarise(lab, study))),
    'studies.get': route(ofStudy, ({ study }) => {
      const versions = versionsOf(lab, study.id)
      const participants = listParticipants(lab.db, study.id).map((participant) => ({
        ...participant,
        conditions: assignedConditions(versions[participant.version - 1].design, participant).map(({ label }) => label),
      }))
      return {
        ...summarise(lab, study),
        unlocked: keyring.has(study.id),
        revision: revisionOf(lab, study),
        versions,
        roster: participants,
        receipts: listReceipts(lab.db, study.id),
        job: jobs.stateOf(study.id),
        problem: mode.problemOf(study.id),
      }
    }),
    'studies.create': route(withPassphrase.extend(written), async ({ name, design, passphrase }) => {
      await checkDesignModels(lab, design)
      const { study, masterKey } = await createStudy(lab, name, design, passphrase)
      keyring.hold(study.id, masterKey)
      return study
    }),
    'studies.revise': route(
      ofStudy.extend({ ...written, revision: z.string().optional() }),
      async ({ study, ...edit }) => {
        await checkDesignModels(lab, edit.design)
        return { version: await reviseStudy(lab, study.id, edit, () => settle(study.id)) }
      },
    ),
    'studies.changePassphrase': route(ofStudy.extend(passphraseChange.shape), ({ study, passphrase, newPassphrase }) =>
      changePassphrase(vaultsFolder(lab, study.id), passphrase, newPassphrase),
    ),
    'studies.unlock': route(ofStudy.extend(withPassphrase.shape), ({ study, passphrase }) =>
      keyring.unlock(study.id, passphrase),
    ),
    'studies.lock': route(ofStudy, ({ study }) => lock(study.id)),
    'studies.seat': route(
      ofStudy.extend({
        role: z.enum(['participant', 'pilot']).default('participant'),
        code: z.string().nullable().default(null),
      }),
      async ({ study, role, code }) => {
        // The participant should not wait behind a rehearsal or the judge.
        await settle(study.id)
        await mode.handOver({ study: study.id, role, code })
        const others = keyring.unlocked().filter((id) => id !== study.id)
        await Promise.all([personal.lock(), ...others.map(lock)])
      },
    ),
    'studies.profiles': route(nothing, rehearsalProfiles),
    'studies.rehearse': route(ofStudy.extend({ profile: z.string() }), ({ study, profile }) => {
      const masterKey = masterKeyOf(study)
      jobs.start(study.id, 'Rehearsing', (work) => rehearse(lab, masterKey, study.id, profile, work))
    }),
    'studies.judge': route(ofStudy, ({ study }) => {
      const masterKey = masterKeyOf(study)
      jobs.start(study.id, 'Asking the model judge', (work) => judgeStudy(lab, masterKey, study.id, work))
    }),
    'studies.busy': route(nothing, jobs.isBusy),
    'studies.stop': route(ofStudy.extend({ job: z.string().optional() }), ({ study, job }) => jobs.stop(study.id, job)),
    'studies.record': route(ofPerson, ({ study, code }) => {
      const participant = getParticipant(lab, study.id, code)
      return readVault(masterKeyOf(study), participant.code, (db) => recordOf(db, participant))
    }),
    'studies.report': route(ofScope, ({ study, ...scope }) => {
      const { tidy: _, ...report } = studyReport(lab, masterKeyOf(study), study, scope)
      return report
    }),
    'studies.export': route(
      ofScope.extend({ format, text: z.boolean().default(false), times: z.boolean().default(false) }),
      ({ study, format, ...scope }) => reportFiles(studyReport(lab, masterKeyOf(study), study, scope), format),
    ),
    'studies.sheet': route(ofVersion, ({ study, version }) => dataSheet(lab, study, version)),
    'studies.exportSheet': route(
      ofVersion.extend({ format: z.enum(['html', 'markdown']) }),
      ({ study, version, format }) => reportFiles(dataSheet(lab, study, version), format),
    ),
    'studies.abandon': route(ofPerson, async ({ study, code }) => {
      await mode.release(study.id)
      abandon(lab, getParticipant(lab, study.id, code))
    }),
    'studies.erase': route(ofPerson, async ({ study, code }) => {
      const participant = getParticipant(lab, study.id, code)
      await settle(study.id)
      return withdraw(lab, participant)
    }),
    'studies.delete': route(ofStudy, async ({ study }) => {
      await settle(study.id)
      eraseStudy(lab, study)
      keyring.lock(study.id)
    }),
  }
}
