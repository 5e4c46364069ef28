import { setMaxListeners } from 'node:events'
import { perOwner } from '../foundation/cache.ts'
import { forgetCalls, linkCalls } from '../store/calls.ts'
import type { Database } from '../store/database.ts'
import type { Lab } from '../store/lab.ts'
import { withRetry, type Channel } from './channel.ts'
import { chat } from './chat.ts'
import { embed } from './embedding.ts'
import { openEndpoint } from './endpoint.ts'
import { generate } from './generation.ts'
import { locateModel } from './locate.ts'
import { probabilities } from './probabilities.ts'
import { Scheduler } from './scheduler.ts'
import { structured } from './structured.ts'
import { LoadBalancer, type TimeRequest } from './load-balancer.ts'
import type { Gateway, PinnedModel } from './types.ts'

interface GatewayOptions {
  /** Where calls are stored: the lab's database unless given. */
  db?: Database
  /** The run that the calls are noted as belonging to. */
  runId?: string
  contextTokens?: number
  /** By name. A pinned model's stored calls need no server, and a live call needs that very model. */
  pinned?: Record<string, PinnedModel>
  /** Takes up a model that has been updated, where otherwise each name keeps the model that it first stood for. */
  followsUpdates?: boolean
  /** An ISO time. A call that fails on replies stored before it is asked again. */
  retryBefore?: string
  /** Rejects waiting and running calls with its reason. */
  signal?: AbortSignal
}

/** Cheap and lazy: servers are found, or Ollama is started, at first need. */
export function openGateway(lab: Lab, options: GatewayOptions = {}): Gateway {
  const scheduler = schedulerOf(lab)
  const signal = AbortSignal.any(options.signal ? [options.signal, lab.closing] : [lab.closing])
  setMaxListeners(0, signal)
  const { contextTokens = 4096 } = options
  const pins = new Map(Object.entries(options.pinned ?? {}))
  const balancers = new Map<string, Promise<LoadBalancer>>()
  const clock = busyClock()
  const silent = new Map<string, string>()

  async function assemble(name: string): Promise<LoadBalancer> {
    try {
      const location = await locateModel(lab, { name, contextTokens, pin: pins.get(name) }, signal)
      if (!options.followsUpdates) pins.set(name, location.info)
      for (const [server, fault] of location.faults) silent.set(server, fault)
      return new LoadBalancer(lab.db, location, scheduler, signal, clock.timeRequest)
    } catch (error) {
      balancers.delete(name)
      throw error
    }
  }

  async function balancer(name: string): Promise<LoadBalancer> {
    signal.throwIfAborted()
    if (!balancers.has(name)) balancers.set(name, assemble(name))
    const known = balancers.get(name)!
    const found = await known
    if (!found.hasEnded) return found
    if (balancers.get(name) === known) balancers.delete(name)
    return balancer(name)
  }

  const { db = lab.db, runId, retryBefore } = options
  const channel: Channel = {
    db,
    onUse: (keys) => runId && linkCalls(db, runId, keys),
    forget: retryBefore === undefined ? undefined : (keys) => forgetCalls(db, keys, retryBefore),
    signal,
    counts: { live: 0, stored: 0 },
    identify: async (name) => pins.get(name) ?? (await balancer(name)).info,
    balancer,
  }
  return {
    describe: async (name) => (await balancer(name)).info,
    generate: (call) => withRetry(channel, (via) => generate(via, call)),
    structured: (call, schema) => withRetry(channel, (via) => structured(via, call, schema)),
    probabilities: (call) => withRetry(channel, (via) => probabilities(via, call)),
    chat: (call) => chat(channel, call),
    embed: (call) => embed(channel, call),
    endpoint: (address) => openEndpoint(lab.folder, address, signal, () => channel.counts.live++),
    parallelism: async (name) => (await balancer(name)).parallelism,
    slots: async (name) => (await balancer(name)).slots,
    warnings: () =>
      [...silent].map(
        ([server, fault]) => `The server ${server} ${fault}. The others take its calls until it answers.`,
      ),
    counts: () => ({ ...channel.counts, liveMilliseconds: clock.milliseconds() }),
  }
}

/** A lab's gateways share one scheduler, so that a server's limit holds over all of them. */
const schedulerOf = perOwner<Lab, Scheduler>(() => new Scheduler())

/** Adds up the time during which at least one timed action is running. */
function busyClock(): { timeRequest: TimeRequest; milliseconds(): number } {
  let [running, since, total] = [0, 0, 0]
  return {
    async timeRequest(act) {
      if (running++ === 0) since = performance.now()
      try {
        return await act()
      } finally {
        if (--running === 0) total += performance.now() - since
      }
    },
    milliseconds: () => total + (running > 0 ? performance.now() - since : 0),
  }
}
