import { perOwner } from '../foundation/cache.ts'
import type { Outcome } from '../foundation/outcome.ts'
import type { Database } from '../store/database.ts'
import type { LoadBalancer } from './load-balancer.ts'
import type { CallCounts, PinnedModel } from './types.ts'

/** What a gateway's kinds of call have in common. */
export interface Channel {
  db: Database
  signal: AbortSignal
  counts: Pick<CallCounts, 'live' | 'stored'>
  /** Told the key of each call and embedding that is asked for, stored or not. */
  onUse(keys: string[]): void
  /** Only where failures are asked again: drops those of these calls that were stored before that was requested. */
  forget?(keys: string[]): void
  /** What stored calls are found by. For a pinned model this needs no server. */
  identify(model: string): Promise<PinnedModel>
  balancer(model: string): Promise<LoadBalancer>
}

/** Where failures are asked again, one that rests on earlier replies gives way to new ones. */
export async function withRetry<Value>(
  channel: Channel,
  ask: (channel: Channel) => Promise<Outcome<Value>>,
): Promise<Outcome<Value>> {
  if (!channel.forget) return ask(channel)
  const used: string[] = []
  const onUse = (keys: string[]): void => {
    used.push(...keys)
    channel.onUse(keys)
  }
  const outcome = await ask({ ...channel, onUse })
  if (outcome.status === 'ok') return outcome
  channel.forget(used)
  return ask(channel)
}

interface Flight {
  landed: Promise<unknown>
  signal: AbortSignal
}

const flightsOf = perOwner<Database, Map<string, Flight>>(() => new Map())

/** Makes known, to every gateway on this store, that `work` will store these keys. */
export function announce<Value>({ db, signal }: Channel, keys: string[], work: Promise<Value>): Promise<Value> {
  const known = flightsOf(db)
  const landed = work.finally(() => keys.forEach((key) => known.delete(key)))
  for (const key of keys) known.set(key, { landed, signal })
  return landed
}

/** Undefined unless the key is under way. Look in the store again afterwards: its caller may have been cancelled. */
export function underWay(channel: Channel, key: string): Promise<void> | undefined {
  const flight = flightsOf(channel.db).get(key)
  if (!flight) return undefined
  const { promise, resolve, reject } = Promise.withResolvers<void>()
  const cancel = (): void => reject(channel.signal.reason)
  if (flight.signal !== channel.signal) channel.signal.addEventListener('abort', cancel)
  flight.landed
    .then(
      () => resolve(),
      (error: unknown) => (flight.signal.aborted ? resolve() : reject(error)),
    )
    .finally(() => channel.signal.removeEventListener('abort', cancel))
  return promise
}
