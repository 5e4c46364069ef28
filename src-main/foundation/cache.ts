import { LRUCache } from 'lru-cache'

/** `compute`, which remembers its results for the last `max` keys. */
export function cached<Key extends {}, Value extends {}>(
  max: number,
  compute: (key: Key) => Value,
): (key: Key) => Value {
  const cache = new LRUCache<Key, Value>({ max, memoMethod: (key) => compute(key) })
  return (key) => cache.memo(key)
}

/** One value for each owner, made at first need, and kept for as long as the owner lives. */
export function perOwner<Owner extends object, Value>(create: (owner: Owner) => Value): (owner: Owner) => Value {
  const values = new WeakMap<Owner, Value>()
  return (owner) => values.get(owner) ?? values.set(owner, create(owner)).get(owner)!
}
