import PQueue from 'p-queue'
import { InputError, Interruption, messageOf } from '../foundation/errors.ts'
import type { Lab } from '../store/lab.ts'
import {
  clearHandover,
  listParticipants,
  listReceipts,
  readHandover,
  saveHandover,
  type Participant,
  type Receipt,
  type Handover,
} from '../store/studies.ts'
import { trackCallers } from './callers.ts'
import { checkModels, enrol, withdraw } from './enrolment.ts'
import { changedModels } from './model-roles.ts'
import { newCode } from './privacy/codes.ts'
import type { Keyring } from './privacy/keyring.ts'
import { getParticipant, getVersion, type Version } from './registry.ts'
import { openParticipation, type Participation, type ParticipationView } from './participation.ts'

export type ParticipantView =
  | ParticipationView
  /** No study has been handed over. */
  | { stage: 'vacant' }
  /** The participant that the caller named is not the current one, or has been marked as abandoned. */
  | { stage: 'ended' }
  /** The engine has restarted, and has forgotten the key. */
  | { stage: 'locked' }
  | { stage: 'consent'; text: string }
  | { stage: 'withdrawn'; code: string; erasedOn: string }

/** Who the current participant is. The code is drawn at the hand-over, so that consent can name its giver too. */
export interface Identity {
  code: string
  /** They have consented and not withdrawn, so there is data under the code. */
  enrolled: boolean
}

/** The participant whom a request names, if it names one. */
type Named = string | undefined

/** The lab while it is handed over. It serves one participant at a time. */
export interface ParticipantMode {
  /** Makes ready for a new person, or for the return of the one with this code. */
  handOver(handover: Handover): Promise<void>
  identify(): Identity | null
  view(code: Named): Promise<ParticipantView>
  /** `text` is the consent text that the person read. */
  consent(code: Named, text?: string): Promise<void>
  act(code: Named, action: (participation: Participation) => void): Promise<void>
  withdraw(code: Named): Promise<void>
  unlock(passphrase: string): Promise<void>
  leave(passphrase: string): Promise<void>
  /** Closes the open vault, if it belongs to this study. */
  release(study: string): Promise<void>
  /** What last went wrong for a participant of this study, who is not told the details. */
  problemOf(study: string): string | null
}

/** With neither a participant nor a receipt, the person has yet to consent. */
type Current = Handover & { code: string; participant?: Participant; receipt?: Receipt }

export function createParticipantMode(lab: Lab, keyring: Keyring): ParticipantMode {
  // One thing at a time, so that a double click on consent enrols one person, and no vault is closed under a reader.
  const turns = new PQueue({ concurrency: 1 })
  const problems = new Map<string, string>()
  const callers = trackCallers()
  let participation: Participation | undefined

  async function closeParticipation(): Promise<void> {
    const closing = participation
    participation = undefined
    if (closing?.elicitation.state.stage === 'problem')
      problems.set(closing.participant.study, closing.elicitation.state.message)
    await closing?.elicitation.close()
  }
  lab.onClose(closeParticipation)

  function requireCurrent(): Current {
    const current = readCurrent(lab)
    if (!current) throw new InputError('No study has been handed over.')
    return current
  }

  function admit(named: Named): Current {
    const current = requireCurrent()
    callers.admit(current.code, named)
    return current
  }

  async function participationOf({ study, code, participant, receipt }: Current): Promise<Participation> {
    if (!participant && !receipt) throw new InputError('Consent comes first.')
    const present = getParticipant(lab, study, code)
    checkResumable(present)
    // Another process on this lab may have handed over to someone else.
    if (participation?.participant.code !== code) await closeParticipation()
    return (participation ??= openParticipation(lab, keyring.masterKeyOf(study), present))
  }

  async function view(named: Named): Promise<ParticipantView> {
    const current = readCurrent(lab)
    // The command line may have erased the person, or the whole study, meanwhile.
    if (!current?.participant) await closeParticipation()
    if (named !== undefined && named !== current?.code) return { stage: 'ended' }
    if (!current) return { stage: 'vacant' }
    const { study, code, participant, receipt } = current
    callers.shown(code, named)
    if (receipt) return { stage: 'withdrawn', code, erasedOn: receipt.erasedOn }
    if (participant?.abandoned) return { stage: 'ended' }
    if (!keyring.has(study)) return { stage: 'locked' }
    if (!participant) return { stage: 'consent', text: getVersion(lab, study).design.consent }
    return (await participationOf(current)).view()
  }

  async function handOver({ study, role, code }: Handover): Promise<void> {
    keyring.masterKeyOf(study)
    const returning = code === null ? undefined : getParticipant(lab, study, code)
    if (returning) checkResumable(returning)
    await checkVersion(lab, getVersion(lab, study, returning?.version))
    await closeParticipation()
    problems.delete(study)
    saveHandover(lab.db, { study, role: returning?.role ?? role, code: returning?.code ?? newCode() })
  }

  async function consent({ study, role, code, participant, receipt }: Current, text?: string): Promise<void> {
    if (participant || receipt) return
    const masterKey = keyring.masterKeyOf(study)
    const version = getVersion(lab, study)
    if (text !== undefined && text !== version.design.consent)
      throw new InputError('The consent text has changed, and nothing was stored. Please read it again.')
    const models = await checkVersion(lab, version).catch((error: unknown) => {
      problems.set(study, messageOf(error))
      throw new InputError('The study could not start, and nothing was stored. Please tell the researcher.')
    })
    enrol(lab, masterKey, { study, version, role, models, code })
  }

  async function withdrawCurrent({ participant }: Current): Promise<void> {
    if (!participant) return
    await closeParticipation()
    withdraw(lab, participant)
  }

  async function leave(passphrase: string): Promise<void> {
    const current = readHandover(lab.db)
    if (current) await keyring.unlock(current.study, passphrase)
    await closeParticipation()
    clearHandover(lab.db)
  }

  return {
    handOver: (wanted) => turns.add(() => handOver(wanted)),
    identify() {
      const current = readCurrent(lab)
      return current ? { code: current.code, enrolled: current.participant !== undefined } : null
    },
    view: (code) => turns.add(() => view(code)),
    consent: (code, text) => turns.add(async () => consent(admit(code), text)),
    act: (code, action) => turns.add(async () => action(await participationOf(admit(code)))),
    withdraw: (code) => turns.add(async () => withdrawCurrent(admit(code))),
    unlock: (passphrase) => turns.add(() => keyring.unlock(requireCurrent().study, passphrase)),
    leave: (passphrase) => turns.add(() => leave(passphrase)),
    release: (study) =>
      turns.add(async () => (participation?.participant.study === study ? closeParticipation() : undefined)),
    problemOf: (study) => problems.get(study) ?? null,
  }
}

function checkResumable({ code, role, abandoned }: Participant): void {
  if (role === 'rehearsal') throw new InputError('A person cannot take over a rehearsal. Start a pilot.')
  if (abandoned) throw new InputError(`${code} is marked as abandoned, and cannot resume. Start a participant.`)
}

function readCurrent(lab: Lab): Current | undefined {
  const handover = readHandover(lab.db)
  if (!handover) return undefined
  const code = handover.code ?? newCode()
  if (handover.code === null) saveHandover(lab.db, { ...handover, code })
  const isTheirs = (row: { code: string }): boolean => row.code === code
  return {
    ...handover,
    code,
    participant: listParticipants(lab.db, handover.study).find(isTheirs),
    receipt: listReceipts(lab.db, handover.study).find(isTheirs),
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
