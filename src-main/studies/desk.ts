import PQueue from 'p-queue'
import { InputError, messageOf } from '../foundation/errors.ts'
import type { Lab } from '../store/lab.ts'
import { clearSeat, listReceipts, readSeat, saveSeat, type Seat } from '../store/studies.ts'
import { checkModels, enrol, withdraw } from './enrolment.ts'
import type { Keyring } from './privacy/keyring.ts'
import { getParticipant, getVersion } from './registry.ts'
import { openVisit, type Visit, type VisitView } from './visit.ts'

export type ParticipantView =
  | VisitView
  /** No study has been handed over. */
  | { stage: 'vacant' }
  /** The engine has restarted, and has forgotten the key. */
  | { stage: 'locked' }
  | { stage: 'consent'; text: string }
  | { stage: 'withdrawn'; code: string; erasedOn: string }

/** The one place at which a participant sits while the lab is in participant mode. */
export interface Desk {
  /** Makes ready for a new person, or for the return of the one with this code. */
  seat(seat: Seat): Promise<void>
  view(): Promise<ParticipantView>
  consent(): Promise<void>
  act(action: (visit: Visit) => void): Promise<void>
  withdraw(): Promise<void>
  unlock(passphrase: string): Promise<void>
  leave(passphrase: string): Promise<void>
  /** Closes the open vault, if it belongs to this study. */
  release(study: string): Promise<void>
  /** What last went wrong for a participant of this study, who is not told the details. */
  problemOf(study: string): string | null
}

export function createDesk(lab: Lab, keyring: Keyring): Desk {
  // One thing at a time, so that a double click on consent enrols one person, and no vault is closed under a reader.
  const turns = new PQueue({ concurrency: 1 })
  const problems = new Map<string, string>()
  let visit: Visit | undefined

  async function closeVisit(): Promise<void> {
    const closing = visit
    visit = undefined
    if (closing?.sitting.scene.stage === 'problem')
      problems.set(closing.participant.study, closing.sitting.scene.message)
    await closing?.sitting.close()
  }
  lab.onClose(closeVisit)

  function currentSeat(): Seat {
    const seat = readSeat(lab.db)
    if (!seat) throw new InputError('No study has been handed over.')
    return seat
  }

  function currentVisit(): Visit {
    const { study, code } = currentSeat()
    if (code === null) throw new InputError('Consent comes first.')
    const participant = getParticipant(lab, study, code)
    return (visit ??= openVisit(lab, keyring.safeOf(study), participant))
  }

  async function view(): Promise<ParticipantView> {
    const seat = readSeat(lab.db)
    // The command line may have erased the person, or the whole study, meanwhile.
    const receipt = seat && listReceipts(lab.db, seat.study).find(({ code }) => code === seat.code)
    if (!seat || receipt) await closeVisit()
    if (!seat) return { stage: 'vacant' }
    if (receipt) return { stage: 'withdrawn', code: receipt.code, erasedOn: receipt.erasedOn }
    if (!keyring.has(seat.study)) return { stage: 'locked' }
    if (seat.code === null) return { stage: 'consent', text: getVersion(lab, seat.study).design.consent }
    return currentVisit().view()
  }

  async function seat({ study, role, code }: Seat): Promise<void> {
    keyring.safeOf(study)
    const returning = code === null ? undefined : getParticipant(lab, study, code)
    if (returning?.role === 'rehearsal') throw new InputError('A person cannot take over a rehearsal. Start a pilot.')
    if (returning?.abandoned)
      throw new InputError(`${returning.code} is marked as abandoned, and cannot resume. Start a participant.`)
    const version = getVersion(lab, study, returning?.version)
    await checkModels(lab, version.design.models, version.models)
    await closeVisit()
    problems.delete(study)
    saveSeat(lab.db, { study, role: returning?.role ?? role, code: returning?.code ?? null })
  }

  async function consent(): Promise<void> {
    const { study, role, code } = currentSeat()
    if (code !== null) return
    const safe = keyring.safeOf(study)
    const version = getVersion(lab, study)
    const models = await checkModels(lab, version.design.models, version.models).catch((error: unknown) => {
      problems.set(study, messageOf(error))
      throw new InputError('The study could not start, and nothing was stored. Please tell the researcher.')
    })
    lab.db
      .transaction(() => {
        saveSeat(lab.db, { study, role, code: enrol(lab, safe, { study, version, role, models }).code })
      })
      .immediate()
  }

  async function withdrawSeated(): Promise<void> {
    const { study, code } = currentSeat()
    if (code === null || listReceipts(lab.db, study).some((receipt) => receipt.code === code)) return
    await closeVisit()
    withdraw(lab, getParticipant(lab, study, code))
  }

  async function leave(passphrase: string): Promise<void> {
    const seated = readSeat(lab.db)
    if (seated) await keyring.unlock(seated.study, passphrase)
    await closeVisit()
    clearSeat(lab.db)
  }

  return {
    seat: (wanted) => turns.add(() => seat(wanted)),
    view: () => turns.add(view),
    consent: () => turns.add(consent),
    act: (action) => turns.add(async () => action(currentVisit())),
    withdraw: () => turns.add(withdrawSeated),
    unlock: (passphrase) => turns.add(() => keyring.unlock(currentSeat().study, passphrase)),
    leave: (passphrase) => turns.add(() => leave(passphrase)),
    release: (study) => turns.add(async () => (visit?.participant.study === study ? closeVisit() : undefined)),
    problemOf: (study) => problems.get(study) ?? null,
  }
}
