import PQueue from 'p-queue'
import { InputError, Interruption, messageOf } from '../foundation/errors.ts'
import type { Lab } from '../store/lab.ts'
import {
  clearSeat,
  listParticipants,
  listReceipts,
  readSeat,
  saveSeat,
  type Participant,
  type Receipt,
  type Seat,
} from '../store/studies.ts'
import { trackCallers } from './callers.ts'
import { checkModels, enrol, withdraw } from './enrolment.ts'
import { changedModels } from './model-roles.ts'
import { newCode } from './privacy/codes.ts'
import type { Keyring } from './privacy/keyring.ts'
import { getParticipant, getVersion, type Version } from './registry.ts'
import { openVisit, type Visit, type VisitView } from './visit.ts'

export type ParticipantView =
  | VisitView
  /** No study has been handed over. */
  | { stage: 'vacant' }
  /** The participant that the caller named is not the one who is seated, or has been marked as abandoned. */
  | { stage: 'ended' }
  /** The engine has restarted, and has forgotten the key. */
  | { stage: 'locked' }
  | { stage: 'consent'; text: string }
  | { stage: 'withdrawn'; code: string; erasedOn: string }

/** Who is seated. The code is drawn at the hand-over, so that consent can name its giver too. */
export interface Identity {
  code: string
  /** They have consented and not withdrawn, so there is data under the code. */
  enrolled: boolean
}

/** The participant whom a request names, if it names one. */
type Named = string | undefined

/** The one place at which a participant sits while the lab is in participant mode. */
export interface Desk {
  /** Makes ready for a new person, or for the return of the one with this code. */
  seat(seat: Seat): Promise<void>
  identify(): Identity | null
  view(code: Named): Promise<ParticipantView>
  /** `text` is the consent text that the person read. */
  consent(code: Named, text?: string): Promise<void>
  act(code: Named, action: (visit: Visit) => void): Promise<void>
  withdraw(code: Named): Promise<void>
  unlock(passphrase: string): Promise<void>
  leave(passphrase: string): Promise<void>
  /** Closes the open vault, if it belongs to this study. */
  release(study: string): Promise<void>
  /** What last went wrong for a participant of this study, who is not told the details. */
  problemOf(study: string): string | null
}

/** With neither a participant nor a receipt, the person has yet to consent. */
type Seated = Seat & { code: string; participant?: Participant; receipt?: Receipt }

export function createDesk(lab: Lab, keyring: Keyring): Desk {
  // One thing at a time, so that a double click on consent enrols one person, and no vault is closed under a reader.
  const turns = new PQueue({ concurrency: 1 })
  const problems = new Map<string, string>()
  const callers = trackCallers()
  let visit: Visit | undefined

  async function closeVisit(): Promise<void> {
    const closing = visit
    visit = undefined
    if (closing?.sitting.scene.stage === 'problem')
      problems.set(closing.participant.study, closing.sitting.scene.message)
    await closing?.sitting.close()
  }
  lab.onClose(closeVisit)

  function currentSeat(): Seated {
    const seated = readSeated(lab)
    if (!seated) throw new InputError('No study has been handed over.')
    return seated
  }

  function seatOf(named: Named): Seated {
    const seated = currentSeat()
    callers.admit(seated.code, named)
    return seated
  }

  async function visitOf({ study, code, participant, receipt }: Seated): Promise<Visit> {
    if (!participant && !receipt) throw new InputError('Consent comes first.')
    const present = getParticipant(lab, study, code)
    checkResumable(present)
    // Another process on this lab may have seated someone else.
    if (visit?.participant.code !== code) await closeVisit()
    return (visit ??= openVisit(lab, keyring.safeOf(study), present))
  }

  async function view(named: Named): Promise<ParticipantView> {
    const seated = readSeated(lab)
    // The command line may have erased the person, or the whole study, meanwhile.
    if (!seated?.participant) await closeVisit()
    if (named !== undefined && named !== seated?.code) return { stage: 'ended' }
    if (!seated) return { stage: 'vacant' }
    const { study, code, participant, receipt } = seated
    callers.shown(code, named)
    if (receipt) return { stage: 'withdrawn', code, erasedOn: receipt.erasedOn }
    if (participant?.abandoned) return { stage: 'ended' }
    if (!keyring.has(study)) return { stage: 'locked' }
    if (!participant) return { stage: 'consent', text: getVersion(lab, study).design.consent }
    return (await visitOf(seated)).view()
  }

  async function seat({ study, role, code }: Seat): Promise<void> {
    keyring.safeOf(study)
    const returning = code === null ? undefined : getParticipant(lab, study, code)
    if (returning) checkResumable(returning)
    await checkVersion(lab, getVersion(lab, study, returning?.version))
    await closeVisit()
    problems.delete(study)
    saveSeat(lab.db, { study, role: returning?.role ?? role, code: returning?.code ?? newCode() })
  }

  async function consent({ study, role, code, participant, receipt }: Seated, text?: string): Promise<void> {
    if (participant || receipt) return
    const safe = keyring.safeOf(study)
    const version = getVersion(lab, study)
    if (text !== undefined && text !== version.design.consent)
      throw new InputError('The consent text has changed, and nothing was stored. Please read it again.')
    const models = await checkVersion(lab, version).catch((error: unknown) => {
      problems.set(study, messageOf(error))
      throw new InputError('The study could not start, and nothing was stored. Please tell the researcher.')
    })
    enrol(lab, safe, { study, version, role, models, code })
  }

  async function withdrawSeated({ participant }: Seated): Promise<void> {
    if (!participant) return
    await closeVisit()
    withdraw(lab, participant)
  }

  async function leave(passphrase: string): Promise<void> {
    const seated = readSeat(lab.db)
    if (seated) await keyring.unlock(seated.study, passphrase)
    await closeVisit()
    clearSeat(lab.db)
  }

  return {
    seat: (wanted) => turns.add(() => seat(wanted)),
    identify() {
      const seated = readSeated(lab)
      return seated ? { code: seated.code, enrolled: seated.participant !== undefined } : null
    },
    view: (code) => turns.add(() => view(code)),
    consent: (code, text) => turns.add(async () => consent(seatOf(code), text)),
    act: (code, action) => turns.add(async () => action(await visitOf(seatOf(code)))),
    withdraw: (code) => turns.add(async () => withdrawSeated(seatOf(code))),
    unlock: (passphrase) => turns.add(() => keyring.unlock(currentSeat().study, passphrase)),
    leave: (passphrase) => turns.add(() => leave(passphrase)),
    release: (study) => turns.add(async () => (visit?.participant.study === study ? closeVisit() : undefined)),
    problemOf: (study) => problems.get(study) ?? null,
  }
}

function checkResumable({ code, role, abandoned }: Participant): void {
  if (role === 'rehearsal') throw new InputError('A person cannot take over a rehearsal. Start a pilot.')
  if (abandoned) throw new InputError(`${code} is marked as abandoned, and cannot resume. Start a participant.`)
}

function readSeated(lab: Lab): Seated | undefined {
  const seat = readSeat(lab.db)
  if (!seat) return undefined
  const code = seat.code ?? newCode()
  if (seat.code === null) saveSeat(lab.db, { ...seat, code })
  const isTheirs = (row: { code: string }): boolean => row.code === code
  return {
    ...seat,
    code,
    participant: listParticipants(lab.db, seat.study).find(isTheirs),
    receipt: listReceipts(lab.db, seat.study).find(isTheirs),
  }
}

/** Checks a version's models, and says in a study's words what to do about one that was updated. */
async function checkVersion(lab: Lab, { version, design, models }: Version): ReturnType<typeof checkModels> {
  try {
    return await checkModels(lab, design.models, models)
  } catch (error) {
    const { generator, embedder } = design.models
    const changed = (await changedModels(lab, models ?? {})).find((name) => [generator, embedder].includes(name))
    if (changed === undefined) throw error
    throw new Interruption(
      `"${changed}" no longer has the digest and window with which version ${version} was frozen. ` +
        'For new participants, save a new version under Design. Someone who has started needs the earlier model back.',
    )
  }
}
