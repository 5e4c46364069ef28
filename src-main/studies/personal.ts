import PQueue from 'p-queue'
import { z } from 'zod'
import { duelMethodChoice } from '../duels/method-choice.ts'
import { InputError } from '../foundation/errors.ts'
import type { Database } from '../store/database.ts'
import type { Lab } from '../store/lab.ts'
import { appendQuery, dropOpenQuery, findReply, readDuels, readQueries } from '../store/person.ts'
import { checkModels } from './enrolment.ts'
import {
  generationFields,
  keep,
  kept,
  modelFields,
  personaFields,
  writingText,
  type Course,
  type StoredPool,
} from './play/course.ts'
import { Sitting, type Scene } from './play/sitting.ts'
import { newCode } from './privacy/codes.ts'
import {
  createSafe,
  createVault,
  destroySafe,
  hasSafe,
  openVault,
  safeFolder,
  unlockSafe,
  type Safe,
} from './privacy/vaults.ts'

export const personalSettings = z.strictObject({
  writing: writingText.default(''),
  /** Someone is waiting, so scout reads fewer replies than it does in an experiment. */
  method: duelMethodChoice.prefault({ name: 'scout', generations: 8 }),
  models: z.strictObject(modelFields).prefault({}),
  /** By default all the shipped personas, or a few built from the writing, since each of those takes a generation. */
  personas: z
    .strictObject({ count: personaFields.count.unwrap().optional(), tokens: personaFields.tokens })
    .prefault({}),
  ...generationFields,
})

export interface Exchange {
  request: string
  /** Null where the model failed. */
  reply: string | null
  persona: string
  choices: number
  /** The method had no pair left before the rounds were spent. */
  endedEarly: boolean
}

export interface Workspace {
  scene: Scene
  /** The request under way. */
  open: { request: string; rounds: number } | null
  /** The latest first. */
  exchanges: Exchange[]
  /** The persona that won the latest request on which a choice was made. */
  winner: string | null
  model: string
  pool: { source: StoredPool['source']; count: number } | null
}

export type PersonalView = { state: 'new' } | { state: 'locked' } | ({ state: 'open' } & Workspace)

/** "Personalise for me": one vault, whose owner types the queries. */
export interface Personal {
  view(): Promise<PersonalView>
  create(passphrase: string, settings: z.output<typeof personalSettings>): Promise<void>
  unlock(passphrase: string): Promise<void>
  lock(): Promise<void>
  /** Needs no passphrase, so that someone who has forgotten it can start again. */
  erase(): Promise<void>
  ask(request: string, rounds: number): void
  /** Gives up the request under way, and forgets its choices. */
  cancel(): Promise<void>
  sitting(): Sitting
  /** The winning persona, and the model that wrote it. */
  winner(): { persona: string; model: string }
}

const vaultName = 'owner'
const usualRounds = 4
const builtPersonas = 12

export function createPersonal(lab: Lab): Personal {
  const folder = safeFolder(lab, 'personal')
  const turns = new PQueue({ concurrency: 1 })
  let current: { safe: Safe; sitting: Sitting } | undefined

  async function lock(): Promise<void> {
    const closing = current
    current = undefined
    await closing?.sitting.close()
  }
  lab.onClose(lock)

  function unlocked(): NonNullable<typeof current> {
    if (!current) throw new InputError('Your data is locked. Enter your passphrase.')
    return current
  }
  const sitting = (): Sitting => unlocked().sitting

  function sit(safe: Safe, db: Database): void {
    current = { safe, sitting: new Sitting(lab, db) }
    current.sitting.playOn()
  }

  async function cancel(): Promise<void> {
    const { safe } = unlocked()
    await lock()
    const db = openVault(safe, vaultName)
    dropOpenQuery(db)
    sit(safe, db)
  }

  async function create(
    passphrase: string,
    { writing, method, personas, ...rest }: z.output<typeof personalSettings>,
  ): Promise<void> {
    await checkModels(lab, rest.models)
    const count = personas.count ?? (writing ? builtPersonas : personaFields.count.parse(undefined))
    const course: Course = {
      ...rest,
      owner: newCode(),
      seed: 1,
      methods: [method],
      rounds: usualRounds,
      personas: { source: 'writing', count, tokens: personas.tokens },
      showsBest: true,
    }
    const safe = await createSafe(folder, passphrase)
    const db = createVault(safe, vaultName)
    db.transaction(() => {
      keep(db, 'course', course)
      keep(db, 'writing', writing)
    })()
    sit(safe, db)
  }

  async function unlock(passphrase: string): Promise<void> {
    const safe = await unlockSafe(folder, passphrase)
    if (!current) sit(safe, openVault(safe, vaultName))
  }

  async function view(): Promise<PersonalView> {
    if (!current) return { state: hasSafe(folder) ? 'locked' : 'new' }
    await sitting().view()
    return { state: 'open', ...workspaceOf(sitting()) }
  }

  return {
    view: () => turns.add(view),
    create: (passphrase, settings) => turns.add(() => create(passphrase, settings)),
    unlock: (passphrase) => turns.add(() => unlock(passphrase)),
    lock: () => turns.add(lock),
    erase: () => turns.add(() => lock().then(() => destroySafe(folder))),
    ask(input, rounds) {
      const { open } = workspaceOf(sitting())
      if (open?.request === input) return
      if (open) throw new InputError('Finish your current request first.')
      appendQuery(sitting().db, { block: 0, phase: 'adapt', input, rounds })
      sitting().playOn()
    },
    cancel: () => turns.add(cancel),
    sitting,
    winner() {
      const { winner, model } = workspaceOf(sitting())
      if (winner === null) throw new InputError('No persona has won yet. Make a choice on a request first.')
      return { persona: winner, model }
    },
  }
}

function workspaceOf({ db, scene }: Sitting): Workspace {
  const [course, pool, queries] = [kept(db, 'course')!, kept(db, 'pool'), readQueries(db)]
  const open = queries.find(({ returned }) => returned === null)
  const exchanges = queries.flatMap(({ position, input, rounds, returned }) => {
    if (returned === null) return []
    const duels = readDuels(db, position)
    return {
      request: input,
      reply: findReply(db, position, returned) ?? null,
      persona: pool!.personas[returned],
      choices: duels.filter(({ verdict }) => verdict !== 'none').length,
      endedEarly: duels.length < rounds,
    }
  })
  return {
    scene,
    open: open ? { request: open.input, rounds: open.rounds } : null,
    exchanges: exchanges.toReversed(),
    winner: exchanges.findLast(({ choices }) => choices > 0)?.persona ?? null,
    model: course.models.generator,
    pool: pool ? { source: pool.source, count: pool.personas.length } : null,
  }
}
