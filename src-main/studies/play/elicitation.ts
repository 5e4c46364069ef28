import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { Interruption, messageOf } from '../../foundation/errors.ts'
import type { Progress } from '../../foundation/progress.ts'
import { timeLeftEstimator } from '../../foundation/time-left.ts'
import { openGateway } from '../../models/gateway.ts'
import type { Gateway } from '../../models/types.ts'
import { forgetFailedEmbeddings } from '../../store/calls.ts'
import type { Database } from '../../store/database.ts'
import type { Lab } from '../../store/lab.ts'
import { countShowing, findQuery, saveChoice, saveShowing, shortenQuery, type DuelKey } from '../../store/person.ts'
import { readDocument } from './documents.ts'
import { createPlayer, type ChoiceOrFailure, type Player, type PairToShow } from './player.ts'
import { pooledDriver } from './pooled-driver.ts'

export type ElicitationState =
  | { stage: 'waiting'; progress: (Progress & { secondsLeft: number | null }) | null }
  | ({ stage: 'pair'; request: string; left: string; right: string } & DuelKey)
  | { stage: 'problem'; message: string }
  /** Every query so far is over. */
  | { stage: 'idle' }

export interface Decision extends DuelKey {
  choice: ChoiceOrFailure
  /** From the pair's appearance to the choice, as the page measured it. */
  milliseconds: number | null
  /** The page had shown this pair before it was reloaded. */
  shownBefore?: boolean
}

/** How long `view` waits for a pair before it says that there is none yet. */
const patienceMilliseconds = 400

/** One person at the screen. It owns their open vault, and runs the duel loop with them as its judge. */
export class Elicitation {
  readonly db: Database
  readonly #lab: Lab
  readonly #gateway: Gateway
  readonly #closing = new AbortController()
  #state: ElicitationState = { stage: 'idle' }
  #ready = Promise.withResolvers<void>()
  #player?: Player
  /** Resolved when the player is given up, which frees its process. */
  #playerDone = Promise.withResolvers<void>()
  #answer?: (choice: ChoiceOrFailure) => void
  #chosenAt: number | null = null
  #playing = Promise.resolve()
  #preparing: Promise<unknown> = Promise.resolve()

  constructor(lab: Lab, db: Database) {
    this.db = db
    this.#lab = lab
    this.#gateway = openGateway(lab, { db, pinned: readDocument(db, 'course')!.pinned, signal: this.#closing.signal })
  }

  get state(): ElicitationState {
    return this.#state
  }

  /** Takes up new queries, or tries again after a problem. */
  playOn(): void {
    if (this.#state.stage !== 'idle' && this.#state.stage !== 'problem') return
    forgetFailedEmbeddings(this.db)
    this.#chosenAt = null
    this.#wait()
    this.#playing = this.#play()
  }

  async view(): Promise<ElicitationState> {
    if (this.#state.stage === 'waiting') await Promise.race([this.#ready.promise, sleep(patienceMilliseconds)])
    return this.#state
  }

  /** Does nothing unless that very pair is on screen, so that a repeated request counts once. */
  choose({ query, round, choice, milliseconds, shownBefore }: Decision, isLast = false): void {
    const state = this.#state
    if (state.stage !== 'pair' || state.query !== query || state.round !== round) return
    this.db.transaction(() => {
      if (shownBefore) countShowing(this.db, { query, round })
      if (choice !== 'failed') saveChoice(this.db, { query, round }, choice, milliseconds)
      if (isLast) shortenQuery(this.db, query, round + 1)
    })()
    this.#chosenAt = performance.now()
    this.#wait()
    this.#answer!(choice)
  }

  /** Resolves once looking ahead from the pair on screen has ended. */
  prepared(): Promise<unknown> {
    return this.#preparing
  }

  async close(): Promise<void> {
    this.#closing.abort(new Interruption('The vault was closed.'))
    await Promise.all([this.#playing, this.prepared()])
    this.#dropPlayer()
    this.db.close()
  }

  async #play(): Promise<void> {
    const timeLeft = timeLeftEstimator()
    const report = (progress: Progress): void => {
      if (this.#state.stage === 'waiting')
        this.#state = { stage: 'waiting', progress: { ...progress, secondsLeft: timeLeft(progress) } }
    }
    try {
      this.#player ??= await createPlayer(
        this.db,
        this.#gateway,
        (setups) => pooledDriver(this.#lab, setups, this.#playerDone.promise),
        (shownPair) => this.#ask(shownPair),
        report,
      )
      await this.#player.playOn()
      this.#show({ stage: 'idle' })
    } catch (error) {
      // Its methods stopped halfway, so they are replayed. The message is shown and never logged: it may quote a prompt.
      this.#dropPlayer()
      this.#show({ stage: 'problem', message: messageOf(error) })
    }
  }

  #dropPlayer(): void {
    this.#player = undefined
    this.#playerDone.resolve()
    this.#playerDone = Promise.withResolvers()
  }

  async #ask({ duel, left, right, prepare }: PairToShow): Promise<ChoiceOrFailure> {
    const { signal } = this.#closing
    signal.throwIfAborted()
    saveShowing(this.db, duel, this.#chosenAt === null ? null : performance.now() - this.#chosenAt)
    const { promise, resolve, reject } = Promise.withResolvers<ChoiceOrFailure>()
    const reading = new AbortController()
    setMaxListeners(0, reading.signal)
    signal.addEventListener('abort', () => reject(signal.reason), { signal: reading.signal })
    this.#answer = resolve
    const { query, round } = duel
    this.#show({ stage: 'pair', query, round, request: findQuery(this.db, query)!.input, left, right })
    // A failure here is met again, and reported, if the reply is really needed.
    this.#preparing = Promise.allSettled([prepare?.(reading.signal)])
    return promise.finally(() => reading.abort())
  }

  #wait(): void {
    this.#state = { stage: 'waiting', progress: null }
    this.#ready = Promise.withResolvers()
  }

  #show(state: ElicitationState): void {
    this.#state = state
    this.#ready.resolve()
  }
}
