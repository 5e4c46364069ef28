import { bisector } from 'd3'

interface Worker {
  name: string
  parallel: number
}

/** The calls that wait for one model, and the servers that can take them. */
export interface ModelQueue<Server extends Worker = Worker> {
  /** Equal for two queues that can follow each other with no model being loaded. */
  model: string
  servers: Set<Server>
}

interface Slot<Server extends Worker> {
  server: Server
  release(): void
}

interface WaitingCall {
  queue: ModelQueue
  prompt: string
  grant(slot: Slot<Worker>): void
  refuse(reason: unknown): void
}

interface Backlog {
  byAge: Set<WaitingCall>
  /** Sorted, so that the prompts that share most with any given one lie on either side of its place. */
  byPrompt: WaitingCall[]
}

interface ServerState {
  lanes: { busy: boolean; prompt: string }[]
  model?: string
  restsUntil: number
}

interface Match {
  server: Worker
  lane: ServerState['lanes'][number]
  call: WaitingCall
}

/** The oldest call is passed over at most this often in a row. */
export const patience = 64
/** A prefix must be this many characters longer than the oldest call's to be worth going out of order. */
const worthwhileGain = 32

const placeOf = bisector((call: WaitingCall) => call.prompt).left

/**
 * Hands out each server's lanes. Among waiting calls it prefers the model that the server has loaded, and then the
 * prompt that shares the longest prefix with the lane's last one, which the server still has in its cache.
 */
export class Scheduler {
  readonly #backlogs = new Map<ModelQueue, Backlog>()
  readonly #states = new Map<string, ServerState>()
  readonly #waiting = new Set<WaitingCall>()
  readonly #retries = new Set<WaitingCall>()
  #passedOver = 0
  #isDue = false
  #wakeUp?: NodeJS.Timeout

  /** A retry goes first, so that another server takes it while the one that failed rests. */
  take<Server extends Worker>(queue: ModelQueue<Server>, prompt: string, isRetry = false): Promise<Slot<Server>> {
    return new Promise((resolve, refuse) => {
      const call: WaitingCall = { queue, prompt, grant: resolve as WaitingCall['grant'], refuse }
      const backlog = this.#backlogs.get(queue) ?? { byAge: new Set(), byPrompt: [] }
      this.#backlogs.set(queue, backlog)
      backlog.byPrompt.splice(placeOf(backlog.byPrompt, prompt), 0, call)
      backlog.byAge.add(call)
      this.#waiting.add(call)
      if (isRetry) this.#retries.add(call)
      this.#dispatchSoon()
    })
  }

  /** Rejects every call that waits in the queue. */
  dismiss(queue: ModelQueue, reason: unknown): void {
    for (const call of this.#backlogs.get(queue)?.byAge ?? []) {
      this.#waiting.delete(call)
      this.#retries.delete(call)
      call.refuse(reason)
    }
    this.#backlogs.delete(queue)
    this.#dispatchSoon()
  }

  rest(server: Worker, milliseconds: number): void {
    this.#stateOf(server).restsUntil = performance.now() + milliseconds
  }

  isResting(server: Worker): boolean {
    return this.#stateOf(server).restsUntil > performance.now()
  }

  #stateOf(server: Worker): ServerState {
    const state = this.#states.get(server.name) ?? { lanes: [], restsUntil: 0 }
    this.#states.set(server.name, state)
    while (state.lanes.length < server.parallel) state.lanes.push({ busy: false, prompt: '' })
    return state
  }

  // Not at once: whoever got the last reply may be about to ask for its sequel, the best next call of all.
  #dispatchSoon(): void {
    if (this.#isDue) return
    this.#isDue = true
    setImmediate(() => {
      this.#isDue = false
      this.#dispatch()
    })
  }

  #dispatch(): void {
    clearTimeout(this.#wakeUp)
    const now = performance.now()
    for (let match = this.#bestMatch(now); match; match = this.#bestMatch(now)) {
      const { server, lane, call } = match
      this.#passedOver = call === first(this.#waiting) ? 0 : this.#passedOver + 1
      this.#remove(call)
      Object.assign(lane, { busy: true, prompt: call.prompt })
      this.#stateOf(server).model = call.queue.model
      const release = (): void => {
        lane.busy = false
        this.#dispatchSoon()
      }
      call.grant({ server, release })
    }
    const rests = this.#servers().map((server) => this.#stateOf(server).restsUntil - now)
    const soonest = Math.min(...rests.filter((left) => left > 0))
    if (soonest < Infinity) this.#wakeUp = setTimeout(() => this.#dispatch(), soonest + 1)
  }

  #servers(): Worker[] {
    return [...new Set([...this.#backlogs.keys()].flatMap((queue) => [...queue.servers]))]
  }

  /** The free lane and waiting call that suit each other best; among equals, on the least busy server. */
  #bestMatch(now: number): Match | undefined {
    let best: (Match & { fit: number }) | undefined
    for (const server of this.#servers()) {
      const state = this.#stateOf(server)
      if (state.restsUntil > now) continue
      const free = state.lanes.slice(0, server.parallel).filter((lane) => !lane.busy)
      const lane = free.at(0)
      if (!lane) continue
      const call = this.#choose(server, state.model, lane.prompt)
      const fit = Math.floor(sharedPrefix(lane.prompt, call.prompt) / worthwhileGain) + free.length / server.parallel
      if (!best || fit > best.fit) best = { server, lane, call, fit }
    }
    return best
  }

  #choose(server: Worker, loaded: string | undefined, last: string): WaitingCall {
    const fits = (call: WaitingCall): boolean => call.queue.servers.has(server)
    const retry = this.#retries.values().find(fits)
    if (retry) return retry
    const oldest = this.#waiting.values().find(fits)!
    if (this.#passedOver >= patience) return oldest

    const backlogs = [...this.#backlogs].filter(([queue]) => queue.servers.has(server) && queue.model === loaded)
    if (backlogs.length === 0) return oldest
    const inOrder = oldest.queue.model === loaded ? oldest : first(backlogs[0][1].byAge)
    let [choice, needed] = [inOrder, sharedPrefix(last, inOrder.prompt) + worthwhileGain]
    for (const [, backlog] of backlogs) {
      const place = placeOf(backlog.byPrompt, last)
      for (const neighbour of backlog.byPrompt.slice(Math.max(place - 1, 0), place + 1)) {
        const shared = sharedPrefix(last, neighbour.prompt)
        if (shared >= needed) [choice, needed] = [neighbour, shared + 1]
      }
    }
    return choice
  }

  #remove(call: WaitingCall): void {
    const backlog = this.#backlogs.get(call.queue)!
    backlog.byPrompt.splice(backlog.byPrompt.indexOf(call), 1)
    for (const calls of [backlog.byAge, this.#waiting, this.#retries]) calls.delete(call)
    if (backlog.byAge.size === 0) this.#backlogs.delete(call.queue)
  }
}

function first<Item>(items: Set<Item>): Item {
  return items.values().next().value!
}

function sharedPrefix(a: string, b: string): number {
  let length = 0
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++
  return length
}
