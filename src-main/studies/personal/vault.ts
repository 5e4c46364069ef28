import PQueue from 'p-queue'
import { z } from 'zod'
import { duelMethodChoice } from '../../methods/method-choice.ts'
import { InputError } from '../../foundation/errors.ts'
import type { Database } from '../../store/database.ts'
import type { Lab } from '../../store/lab.ts'
import { appendQuery, dropOpenQuery, withdrawChoice } from '../../store/person.ts'
import { openAssistant, type Assistant } from '../assistant/assistant.ts'
import { findChoice } from '../assistant/choices.ts'
import { importedEntries, saveChats, type ImportedEntry } from '../assistant/history.ts'
import { checkModels } from '../enrolment.ts'
import { removeDocument, saveDocument, readDocument } from '../play/documents.ts'
import { generationFields, modelFields, personaFields, writingText, type Protocol } from '../play/protocol.ts'
import { Elicitation, type Decision } from '../play/elicitation.ts'
import { newCode } from '../privacy/codes.ts'
import {
  changePassphrase,
  createMasterKey,
  createVault,
  destroyVaults,
  hasMasterKey,
  openVault,
  vaultsFolder,
  unlockMasterKey,
  vaultId,
  type MasterKey,
} from '../privacy/vaults.ts'
import { workspaceOf, type Workspace } from './workspace.ts'

export const personalSettings = z.strictObject({
  writing: writingText.default(''),
  chats: importedEntries.default([]),
  /** Someone is waiting, so scout reads fewer replies than it does in an experiment. */
  method: duelMethodChoice.prefault({ name: 'scout', generations: 8 }),
  models: z.strictObject(modelFields).prefault({}),
  /** By default all the shipped personas, or a few built from the writing, since each of those takes a generation. */
  personas: z
    .strictObject({ count: personaFields.count.unwrap().optional(), tokens: personaFields.tokens })
    .prefault({}),
  ...generationFields,
})

export type PersonalView =
  { state: 'new' } | { state: 'locked' } | ({ state: 'open'; vault: string | null } & Workspace)

/** The id of the vault that a request is for, null for "there is none yet", or undefined for whichever there is. */
type Named = string | null | undefined

export interface ShownPair {
  request: string
  left: string
  right: string
}

/** "Personalise for me": one vault, whose owner types the queries. */
export interface Personal {
  view(): Promise<PersonalView>
  /** Tells this vault from one that was erased, or that takes its place. It needs no passphrase. */
  id(): string | null
  create(passphrase: string, settings: z.output<typeof personalSettings>): Promise<void>
  unlock(passphrase: string): Promise<void>
  lock(): Promise<void>
  /** Needs no passphrase, so that someone who has forgotten it can start again. */
  erase(vault: Named): Promise<void>
  changePassphrase(vault: Named, passphrase: string, newPassphrase: string): Promise<void>
  /** Keeps the personas and all choices. */
  changeModels(vault: Named, changes: Partial<Protocol['models']>): Promise<void>
  /** The unsent request. Before there is a vault it is the writing, which then stays in memory only. */
  draft(vault: Named): Promise<string>
  saveDraft(vault: Named, text: string): Promise<void>
  ask(vault: Named, request: string, rounds: number): Promise<void>
  choose(vault: Named, decision: Decision, isLast: boolean, shown?: ShownPair): Promise<void>
  /** Gives up the request under way, and forgets its choices. */
  cancel(vault: Named, request?: string): Promise<void>
  /** Replaces the imported chats. None removes them. */
  importChats(vault: Named, chats: ImportedEntry[]): Promise<void>
  /** Forgets a choice, wherever it was made. */
  undo(vault: Named, choice: string): Promise<void>
  /** It works until the vault is locked. */
  assistant(vault: Named): Promise<Assistant>
  /** Nothing closes the vault until `use` has ended. */
  use<Value>(vault: Named, use: (elicitation: Elicitation) => Value | Promise<Value>): Promise<Value>
}

const vaultName = 'owner'
const usualRounds = 4
const builtPersonas = 12
/** How often an open vault is checked for having been erased by another process. */
const watchMilliseconds = 250

/**
 * Unlocking takes up the request under way, and starts an assistant that is switched on. With `isHeadless` nobody is
 * there to choose, so it only builds the personas if they are missing, and leaves the serving to the caller.
 */
export function createPersonal(lab: Lab, { isHeadless = false } = {}): Personal {
  const folder = vaultsFolder(lab, 'personal')
  const turns = new PQueue({ concurrency: 1 })
  const id = (): string | null => vaultId(folder, vaultName)
  let current: { masterKey: MasterKey; elicitation: Elicitation; assistant: Assistant; id: string | null } | undefined
  let unsavedWriting = ''
  let watch: NodeJS.Timeout | undefined

  async function lock(): Promise<void> {
    clearInterval(watch)
    const closing = current
    current = undefined
    unsavedWriting = ''
    await Promise.all([closing?.assistant.close(), closing?.elicitation.close()])
  }
  lab.onClose(lock)

  function inTurn<Value>(vault: Named, act: () => Value | Promise<Value>): Promise<Value> {
    return turns.add(async () => {
      // Another process on this lab may have erased the open vault.
      if (current && current.id !== id()) await lock()
      if (vault !== undefined && vault !== id())
        throw new InputError('The data in this window was erased or replaced elsewhere, so nothing was changed.')
      return act()
    })
  }

  function unlocked(): NonNullable<typeof current> {
    if (!current) throw new InputError('Your data is locked. Enter your passphrase.')
    return current
  }
  const elicitation = (): Elicitation => unlocked().elicitation

  async function open(masterKey: MasterKey, db: Database): Promise<void> {
    const opened = id()
    // With a connection of its own, the assistant answers on while the play is stopped and replayed.
    const assistant = openAssistant(lab, openVault(masterKey, vaultName), () => id() !== opened)
    current = { masterKey, elicitation: new Elicitation(lab, db), assistant, id: opened }
    unsavedWriting = ''
    // Each turn begins with that check. A fault in it is met again, and reported, by the next real one.
    watch = setInterval(() => turns.size === 0 && Promise.allSettled([inTurn(undefined, () => {})]), watchMilliseconds)
    watch.unref()
    playOn()
    if (!isHeadless) await assistant.resume()
  }

  function playOn(): void {
    if (!isHeadless || !readDocument(elicitation().db, 'pool')) elicitation().playOn()
  }

  /** Stops the play, changes what it is based on, and replays it. */
  async function rewrite(change: (db: Database) => void): Promise<void> {
    const vault = unlocked()
    const db = openVault(vault.masterKey, vaultName)
    await vault.elicitation.close()
    try {
      change(db)
    } finally {
      vault.elicitation = new Elicitation(lab, db)
      playOn()
    }
  }

  async function create(
    passphrase: string,
    { writing, chats, method, personas, ...rest }: z.output<typeof personalSettings>,
  ): Promise<void> {
    await checkModels(lab, rest.models)
    const count = personas.count ?? (writing || chats.length > 0 ? builtPersonas : personaFields.count.parse(undefined))
    const protocol: Protocol = {
      ...rest,
      owner: newCode(),
      seed: 1,
      methods: [method],
      rounds: usualRounds,
      personas: { source: 'writing', count, tokens: personas.tokens },
      showsBest: true,
    }
    const masterKey = await createMasterKey(folder, passphrase)
    const db = createVault(masterKey, vaultName)
    db.transaction(() => {
      saveDocument(db, 'course', protocol)
      saveDocument(db, 'writing', writing)
      saveChats(db, chats)
    })()
    await open(masterKey, db)
  }

  async function unlock(passphrase: string): Promise<void> {
    const masterKey = await unlockMasterKey(folder, passphrase)
    if (!current) await open(masterKey, openVault(masterKey, vaultName))
  }

  async function view(): Promise<PersonalView> {
    if (!current) return { state: hasMasterKey(folder) ? 'locked' : 'new' }
    await elicitation().view()
    return { state: 'open', vault: current.id, ...workspaceOf(elicitation()) }
  }

  async function changeModels(changes: Partial<Protocol['models']>): Promise<void> {
    const protocol = readDocument(elicitation().db, 'course')!
    const models = { ...protocol.models, ...changes }
    await checkModels(lab, models)
    await rewrite((db) => saveDocument(db, 'course', { ...protocol, models }))
  }

  function saveDraft(text: string): void {
    if (hasMasterKey(folder)) saveDocument(elicitation().db, 'requestDraft', text)
    else unsavedWriting = text
  }

  function ask(input: string, rounds: number): void {
    const { open } = workspaceOf(elicitation())
    if (open?.request === input) return
    if (open) throw new InputError('Finish your current request first.')
    appendQuery(elicitation().db, { block: 0, phase: 'adapt', input, rounds })
    removeDocument(elicitation().db, 'requestDraft')
    elicitation().playOn()
  }

  function choose(decision: Decision, isLast: boolean, shown?: ShownPair): void {
    // A cancelled request leaves its number to the next, so the numbers alone do not name a pair.
    const { state } = elicitation()
    const differs = (key: keyof ShownPair): boolean => state.stage === 'pair' && state[key] !== shown?.[key]
    if (shown && (['request', 'left', 'right'] as const).some(differs))
      throw new InputError('That pair is no longer the one to judge, so the choice was not stored.')
    elicitation().choose(decision, isLast)
  }

  async function cancel(request?: string): Promise<void> {
    if (request !== undefined && request !== workspaceOf(elicitation()).open?.request)
      throw new InputError('That request is no longer under way, so nothing was cancelled.')
    await rewrite(dropOpenQuery)
  }

  async function undo(choice: string): Promise<void> {
    const { duel, pair } = findChoice(elicitation().db, choice)
    if (duel) await rewrite((db) => withdrawChoice(db, duel))
    else unlocked().assistant.comparisons.undo(pair!)
  }

  return {
    id,
    view: () => inTurn(undefined, view),
    create: (passphrase, settings) => inTurn(undefined, () => create(passphrase, settings)),
    unlock: (passphrase) => inTurn(undefined, () => unlock(passphrase)),
    lock: () => turns.add(lock),
    erase: (vault) => inTurn(vault, () => lock().then(() => destroyVaults(folder))),
    changePassphrase: (vault, ...passphrases) => inTurn(vault, () => changePassphrase(folder, ...passphrases)),
    changeModels: (vault, changes) => inTurn(vault, () => changeModels(changes)),
    draft: (vault) =>
      inTurn(vault, () =>
        hasMasterKey(folder) ? (readDocument(elicitation().db, 'requestDraft') ?? '') : unsavedWriting,
      ),
    saveDraft: (vault, text) => inTurn(vault, () => saveDraft(text)),
    ask: (vault, request, rounds) => inTurn(vault, () => ask(request, rounds)),
    choose: (vault, ...choice) => inTurn(vault, () => choose(...choice)),
    cancel: (vault, request) => inTurn(vault, () => cancel(request)),
    importChats: (vault, chats) => inTurn(vault, () => rewrite((db) => saveChats(db, chats))),
    undo: (vault, choice) => inTurn(vault, () => undo(choice)),
    assistant: (vault) => inTurn(vault, () => unlocked().assistant),
    use: (vault, use) => inTurn(vault, () => use(elicitation())),
  }
}
