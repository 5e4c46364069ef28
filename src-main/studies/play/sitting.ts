import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { Interruption, messageOf } from '../../foundation/errors.ts'
import type { Progress } from '../../foundation/progress.ts'
import { timeLeftEstimator } from '../../foundation/time-left.ts'
import { openGateway } from '../../models/gateway.ts'
import type { Gateway } from '../../models/types.ts'
import type { Database } from '../../store/database.ts'
import type { Lab } from '../../store/lab.ts'
import { countShowing, findQuery, saveChoice, saveShowing, shortenQuery, type DuelKey } from '../../store/person.ts'
import { kept } from './course.ts'
import { createPlayer, type Answer, type Player, type Question } from './player.ts'

export type Scene =
  | { stage: 'waiting'; progress: (Progress & { secondsLeft: number | null }) | null }
  | ({ stage: 'pair'; request: string; left: string; right: string } & DuelKey)
  | { stage: 'problem'; message: string }
  /** Every query so far is over. */
  | { stage: 'idle' }

export interface Decision extends DuelKey {
  choice: Answer
  /** From the pair's appearance to the choice, as the page measured it. */
  milliseconds: number | null
  /** The page had shown this pair before it was reloaded. */
  shownBefore?: boolean
}

/** How long `view` waits for a pair before it says that there is none yet. */
const patienceMilliseconds = 400

/** One person at the screen. It owns their open vault, and runs the duel loop with them as its judge. */
export class Sitting {
  readonly db: Database
  readonly #gateway: Gateway
  readonly #closing = new AbortController()
  #scene: Scene = { stage: 'idle' }
  #ready = Promise.withResolvers<void>()
  #player?: Player
  #answer?: (choice: Answer) => void
  #chosenAt: number | null = null
  #playing = Promise.resolve()
  #preparing: Promise<unknown> = Promise.resolve()

  constructor(lab: Lab, db: Database) {
    this.db = db
    this.#gateway = openGateway(lab, { db, pinned: kept(db, 'course')!.pinned, signal: this.#closing.signal })
  }

  get scene(): Scene {
    return this.#scene
  }

  /** Takes up new queries, or tries again after a problem. */
  playOn(): void {
    if (this.#scene.stage !== 'idle' && this.#scene.stage !== 'problem') return
    this.#chosenAt = null
    this.#wait()
    this.#playing = this.#play()
  }

  async view(): Promise<Scene> {
    if (this.#scene.stage === 'waiting') await Promise.race([this.#ready.promise, sleep(patienceMilliseconds)])
    return this.#scene
  }

  /** Does nothing unless that very pair is on screen, so that a repeated request counts once. */
  choose({ query, round, choice, milliseconds, shownBefore }: Decision, isLast = false): void {
    const scene = this.#scene
    if (scene.stage !== 'pair' || scene.query !== query || scene.round !== round) return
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
    this.#closing.abort(new Interruption('The sitting was closed.'))
    await Promise.all([this.#playing, this.prepared()])
    this.db.close()
  }

  async #play(): Promise<void> {
    const timeLeft = timeLeftEstimator()
    const report = (progress: Progress): void => {
      if (this.#scene.stage === 'waiting')
        this.#scene = { stage: 'waiting', progress: { ...progress, secondsLeft: timeLeft(progress) } }
    }
    try {
      this.#player ??= await createPlayer(this.db, this.#gateway, (question) => this.#ask(question), report)
      await this.#player.playOn()
      this.#show({ stage: 'idle' })
    } catch (error) {
      // Its methods stopped halfway, so they are replayed. The message is shown and never logged: it may quote a prompt.
      this.#player = undefined
      this.#show({ stage: 'problem', message: messageOf(error) })
    }
  }

  async #ask({ duel, left, right, prepare }: Question): Promise<Answer> {
    const { signal } = this.#closing
    signal.throwIfAborted()
    saveShowing(this.db, duel, this.#chosenAt === null ? null : performance.now() - this.#chosenAt)
    const { promise, resolve, reject } = Promise.withResolvers<Answer>()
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
    this.#scene = { stage: 'waiting', progress: null }
    this.#ready = Promise.withResolvers()
  }

  #show(scene: Scene): void {
    this.#scene = scene
    this.#ready.resolve()
  }
}
