import { InputError, Interruption, messageOf } from '../foundation/errors.ts'
import type { Database } from '../store/database.ts'
import { saveRepack } from '../store/repacked-models.ts'
import { lookupSeconds } from './deadline.ts'
import { describeFault, isBadRequest, isInternalError, isLockedOut, isOverflow, Refusal } from './http.ts'
import { digestsOn, holdingOn, mismatch, modelChanged, serversDown, type Location } from './locate.ts'
import type { PreparedRequest, ServedModel, Usage } from './providers/types.ts'
import { backoffMilliseconds, longestRetryAfterMilliseconds, tries } from './retries.ts'
import type { ModelQueue, Scheduler } from './scheduler.ts'
import { askServer, type Server } from './servers.ts'
import type { ModelInfo } from './types.ts'

export interface PendingCall<Result> {
  /** What the server will read, for the scheduler to compare. */
  prompt: string
  deadlineSeconds: number
  exchange(model: ServedModel, server: Server): PreparedRequest<Result>
  /** The same request about a harmless text. A server that answers this, and not the call, is well. */
  probe(model: ServedModel): PreparedRequest<unknown>
}

export interface Delivery<Result> {
  /** The server's words, where it refused the input as too long, or for another reason. */
  result: { answer: Result & Usage } | { overflow: string } | { refused: string }
  sent: { request: object; server: string; serverVersion: string }
  wallMilliseconds: number
}

/** Wraps the time that a request spends with a server. */
export type TimeRequest = <Value>(act: () => Promise<Value>) => Promise<Value>

/** The servers that hold one model. They share its calls, and take over from one that fails. */
export class LoadBalancer {
  readonly info: ModelInfo
  readonly generates: boolean
  readonly #db: Database
  /** The servers that have answered a call, and so have loaded the model. */
  readonly #loaded = new Set<Server>()
  readonly #members: Location['members']
  readonly #queue: ModelQueue<Server>
  readonly #faults = new Map<Server, { inARow: number; last: string }>()
  readonly #scheduler: Scheduler
  readonly #signal: AbortSignal
  readonly #timeRequest: TimeRequest
  #ended?: { reason: unknown }
  #waiting = 0
  readonly #cancel = (): void => this.#scheduler.dismiss(this.#queue, this.#signal.reason)

  constructor(db: Database, location: Location, scheduler: Scheduler, signal: AbortSignal, timeRequest: TimeRequest) {
    this.#db = db
    this.info = location.info
    this.generates = location.generates
    this.#members = location.members
    this.#queue = { model: `${this.info.digest} ${this.info.contextTokens}`, servers: new Set(location.members.keys()) }
    this.#scheduler = scheduler
    this.#signal = signal
    this.#timeRequest = timeRequest
  }

  /** No server is left, so it takes no more calls. */
  get hasEnded(): boolean {
    return this.#ended !== undefined
  }

  get parallelism(): number {
    return (
      [...this.#queue.servers].reduce((sum, server) => sum + (this.#members.get(server) ? server.parallel : 0), 0) || 1
    )
  }

  get slots(): number {
    return Math.min(...[...this.#members.keys()].map((server) => server.slots))
  }

  async run<Result>(call: PendingCall<Result>): Promise<Delivery<Result>> {
    // Once the prompt itself is suspected, each try follows a probe of the server.
    let isSuspect = false
    for (let faults = 0, internalErrors = 0; ;) {
      const { server, release } = await this.#takeReadySlot(call.prompt, faults > 0 || isSuspect)
      try {
        if (isSuspect) await this.#deliver(server, { ...call, exchange: call.probe })
        const delivery = await this.#deliver(server, call, isSuspect)
        this.#faults.delete(server)
        return delivery
      } catch (error) {
        this.#signal.throwIfAborted()
        if (isBadRequest(error)) {
          if (isSuspect)
            throw new InputError(`${server.name} refused a request for "${this.info.name}" with ${error.message}`)
          isSuspect = true
          continue
        }
        if (isInternalError(error) && ++internalErrors >= tries - 1) isSuspect = true
        this.#blame(server, error)
        // A call that fails wherever it goes, among others that succeed.
        if (!this.#ended && ++faults >= tries * this.#queue.servers.size) throw this.#outage()
      } finally {
        release()
      }
    }
  }

  /** No call waits for a server that may never answer while another is known to be well. */
  async #takeReadySlot(prompt: string, isRetry: boolean): Promise<{ server: Server; release(): void }> {
    const slot = await this.#takeSlot(prompt, isRetry)
    const { server, release } = slot
    if (this.#members.get(server) || !this.#members.values().some(Boolean)) return slot
    void this.#admit(server)
      .catch((error: unknown) => this.#signal.aborted || this.#blame(server, error))
      .finally(release)
    return this.#takeReadySlot(prompt, true)
  }

  async #takeSlot(prompt: string, isRetry: boolean): Promise<{ server: Server; release(): void }> {
    this.#signal.throwIfAborted()
    if (this.#ended) throw this.#ended.reason
    if (this.#waiting++ === 0) this.#signal.addEventListener('abort', this.#cancel)
    try {
      return await this.#scheduler.take(this.#queue, prompt, isRetry)
    } finally {
      if (--this.#waiting === 0) this.#signal.removeEventListener('abort', this.#cancel)
    }
  }

  async #deliver<Result>(server: Server, call: PendingCall<Result>, isServerWell = false): Promise<Delivery<Result>> {
    const served = this.#members.get(server) ?? (await this.#admit(server))
    const { body, send } = call.exchange(served, server)
    const mayRepack = served.repacks && !this.#loaded.has(server)
    if (mayRepack) this.#checkDigests(server, await this.#digestsOn(server))
    const start = performance.now()
    let result: Delivery<Result>['result']
    try {
      result = { answer: await this.#timeRequest(() => askServer(server, call.deadlineSeconds, this.#signal, send)) }
    } catch (error) {
      if (mayRepack) await this.#noteRepack(server).catch(() => this.#signal.throwIfAborted())
      const words = messageOf(error)
      if (isOverflow(error)) result = { overflow: words }
      else if (isServerWell && (isBadRequest(error) || isInternalError(error))) result = { refused: words }
      else throw error
    }
    const wallMilliseconds = performance.now() - start
    if (mayRepack) await this.#noteRepack(server)
    this.#loaded.add(server)
    // A reply does not say which weights wrote it, so it counts only if the name still stands for ours afterwards.
    this.#checkDigests(server, await this.#digestsOn(server))
    const sent = { request: body, server: server.name, serverVersion: served.serverVersion }
    return { result, sent, wallMilliseconds }
  }

  #digestsOn(server: Server): Promise<string[]> {
    return askServer(server, lookupSeconds, this.#signal, (connection) =>
      digestsOn(this.#db, server, connection, this.info.name),
    )
  }

  #checkDigests(server: Server, digests: string[]): void {
    if (!digests.includes(this.info.digest))
      this.#check(server, digests[0] ? { ...this.info, digest: digests[0] } : undefined)
  }

  /** The name stood for our model just before the call that loaded it, so a new digest is the same weights repacked. */
  async #noteRepack(server: Server): Promise<void> {
    for (const digest of await this.#digestsOn(server))
      if (digest !== this.info.digest) saveRepack(this.#db, digest, this.info.digest)
  }

  /** A server that was silent or has failed may since have been restarted, with anything on it. */
  async #admit(server: Server): Promise<ServedModel> {
    const wanted = { ...this.info, pin: this.info }
    const holding = await askServer(server, lookupSeconds, this.#signal, (connection) =>
      holdingOn(this.#db, server, connection, wanted),
    )
    this.#check(server, holding?.info)
    this.#members.set(server, holding!.served)
    return holding!.served
  }

  #check(server: Server, found: ModelInfo | undefined): void {
    const difference = found ? mismatch(server, found, this.info) : `${server.name} no longer has it`
    if (difference) throw modelChanged(this.info.name, difference)
  }

  #blame(server: Server, error: unknown): void {
    const { servers } = this.#queue
    this.#members.set(server, undefined)
    if (error instanceof InputError || error instanceof Interruption) {
      servers.delete(server)
      if (servers.size === 0) this.#end(error)
      return
    }
    // Requests that were with the server together fail together, and count once.
    if (this.#scheduler.isResting(server) && this.#faults.has(server)) return
    const inARow = isLockedOut(error) ? tries : (this.#faults.get(server)?.inARow ?? 0) + 1
    this.#faults.set(server, { inARow, last: describeFault(error) })
    if ([...servers].every((each) => (this.#faults.get(each)?.inARow ?? 0) >= tries)) this.#end(this.#outage())
    else {
      const asked = error instanceof Refusal ? Math.min(error.retryAfterMilliseconds, longestRetryAfterMilliseconds) : 0
      this.#scheduler.rest(server, Math.max(backoffMilliseconds(inARow), asked))
    }
  }

  #outage(): Interruption {
    const faults = [...this.#faults].map(([server, { last }]) => `${server.name} ${last}`)
    return serversDown(this.info.name, faults)
  }

  #end(reason: unknown): void {
    this.#ended ??= { reason }
    this.#scheduler.dismiss(this.#queue, reason)
  }
}
