import { bisectLeft } from 'd3'

interface Worker {
  name: string
  parallel: number
}

/** The calls that wait for one model, and the servers that can take them. */
export interface Line<Server extends Worker = Worker> {
  /** Equal for two lines that can follow each other with no model being loaded. */
  model: string
  servers: Set<Server>
}

interface Slot<Server extends Worker> {
  server: Server
  release(): void
}

interface Ticket {
  line: Line
  prompt: string
  grant(slot: Slot<Worker>): void
  refuse(reason: unknown): void
}

interface Queue {
  byAge: Set<Ticket>
  /** Sorted, so that the prompts that share most with any given one lie on either side of its place. */
  prompts: string[]
  byPrompt: Ticket[]
}

interface Station {
  lanes: { busy: boolean; prompt: string }[]
  model?: string
  restsUntil: number
}

interface Offer {
  server: Worker
  lane: Station['lanes'][number]
  ticket: Ticket
}

/** The oldest call is passed over at most this often in a row. */
export const patience = 64
/** A prefix must be this many characters longer than the oldest call's to be worth going out of order. */
const worthwhileGain = 32

/**
 * Hands out each server's lanes. Among waiting calls it prefers the model that the server has loaded, and then the
 * prompt that shares the longest prefix with the lane's last one, which the server still has in its cache.
 */
export class Scheduler {
  readonly #queues = new Map<Line, Queue>()
  readonly #stations = new Map<string, Station>()
  readonly #waiting = new Set<Ticket>()
  readonly #retries = new Set<Ticket>()
  #passedOver = 0
  #isDue = false
  #wakeUp?: NodeJS.Timeout

  /** A retry goes first, so that another server takes it while the one that failed rests. */
  take<Server extends Worker>(line: Line<Server>, prompt: string, isRetry = false): Promise<Slot<Server>> {
    return new Promise((resolve, refuse) => {
      const ticket: Ticket = { line, prompt, grant: resolve as Ticket['grant'], refuse }
      const queue = this.#queues.get(line) ?? { byAge: new Set(), prompts: [], byPrompt: [] }
      this.#queues.set(line, queue)
      const place = bisectLeft(queue.prompts, prompt)
      queue.prompts.splice(place, 0, prompt)
      queue.byPrompt.splice(place, 0, ticket)
      queue.byAge.add(ticket)
      this.#waiting.add(ticket)
      if (isRetry) this.#retries.add(ticket)
      this.#dispatchSoon()
    })
  }

  /** Rejects every call that waits in the line. */
  dismiss(line: Line, reason: unknown): void {
    for (const ticket of this.#queues.get(line)?.byAge ?? []) {
      this.#waiting.delete(ticket)
      this.#retries.delete(ticket)
      ticket.refuse(reason)
    }
    this.#queues.delete(line)
    this.#dispatchSoon()
  }

  rest(server: Worker, milliseconds: number): void {
    this.#station(server).restsUntil = performance.now() + milliseconds
  }

  isResting(server: Worker): boolean {
    return this.#station(server).restsUntil > performance.now()
  }

  #station(server: Worker): Station {
    const station = this.#stations.get(server.name) ?? { lanes: [], restsUntil: 0 }
    this.#stations.set(server.name, station)
    while (station.lanes.length < server.parallel) station.lanes.push({ busy: false, prompt: '' })
    return station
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
    for (let offer = this.#bestOffer(now); offer; offer = this.#bestOffer(now)) {
      const { server, lane, ticket } = offer
      this.#passedOver = ticket === first(this.#waiting) ? 0 : this.#passedOver + 1
      this.#remove(ticket)
      Object.assign(lane, { busy: true, prompt: ticket.prompt })
      this.#station(server).model = ticket.line.model
      const release = (): void => {
        lane.busy = false
        this.#dispatchSoon()
      }
      ticket.grant({ server, release })
    }
    const rests = this.#servers().map((server) => this.#station(server).restsUntil - now)
    const soonest = Math.min(...rests.filter((left) => left > 0))
    if (soonest < Infinity) this.#wakeUp = setTimeout(() => this.#dispatch(), soonest + 1)
  }

  #servers(): Worker[] {
    return [...new Set([...this.#queues.keys()].flatMap((line) => [...line.servers]))]
  }

  /** The free lane and waiting call that suit each other best; among equals, on the least busy server. */
  #bestOffer(now: number): Offer | undefined {
    let best: (Offer & { fit: number }) | undefined
    for (const server of this.#servers()) {
      const station = this.#station(server)
      if (station.restsUntil > now) continue
      const free = station.lanes.slice(0, server.parallel).filter((lane) => !lane.busy)
      const lane = free.at(0)
      if (!lane) continue
      const ticket = this.#choose(server, station.model, lane.prompt)
      const fit = Math.floor(sharedPrefix(lane.prompt, ticket.prompt) / worthwhileGain) + free.length / server.parallel
      if (!best || fit > best.fit) best = { server, lane, ticket, fit }
    }
    return best
  }

  #choose(server: Worker, loaded: string | undefined, last: string): Ticket {
    const fits = (ticket: Ticket): boolean => ticket.line.servers.has(server)
    const retry = this.#retries.values().find(fits)
    if (retry) return retry
    const oldest = this.#waiting.values().find(fits)!
    if (this.#passedOver >= patience) return oldest

    const queues = [...this.#queues].filter(([line]) => line.servers.has(server) && line.model === loaded)
    if (queues.length === 0) return oldest
    const inOrder = oldest.line.model === loaded ? oldest : first(queues[0][1].byAge)
    let [choice, needed] = [inOrder, sharedPrefix(last, inOrder.prompt) + worthwhileGain]
    for (const [, queue] of queues) {
      const place = bisectLeft(queue.prompts, last)
      for (const neighbour of queue.byPrompt.slice(Math.max(place - 1, 0), place + 1)) {
        const shared = sharedPrefix(last, neighbour.prompt)
        if (shared >= needed) [choice, needed] = [neighbour, shared + 1]
      }
    }
    return choice
  }

  #remove(ticket: Ticket): void {
    const queue = this.#queues.get(ticket.line)!
    const place = queue.byPrompt.indexOf(ticket)
    queue.prompts.splice(place, 1)
    queue.byPrompt.splice(place, 1)
    for (const tickets of [queue.byAge, this.#waiting, this.#retries]) tickets.delete(ticket)
    if (queue.byAge.size === 0) this.#queues.delete(ticket.line)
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
