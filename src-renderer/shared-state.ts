import { useSyncExternalStore } from 'react'

interface SharedState<Value> {
  get(): Value
  set(value: Value): void
  use(): Value
}

/** A value that outlives screens, and that code outside React can change. */
export function sharedState<Value>(initial: Value): SharedState<Value> {
  let value = initial
  const listeners = new Set<() => void>()
  const get = (): Value => value
  function subscribe(listener: () => void): () => void {
    listeners.add(listener)
    return () => listeners.delete(listener)
  }
  return {
    get,
    set(next) {
      value = next
      for (const listener of listeners) listener()
    },
    use: function useSharedState() {
      return useSyncExternalStore(subscribe, get)
    },
  }
}
