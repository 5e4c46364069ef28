import { useSyncExternalStore } from 'react'

export interface SharedState<Value> {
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

const tabStates = new Map<string, SharedState<unknown>>()

/** A shared JSON value that also outlives a reload, and ends with its tab or window. `undefined` removes it. */
export function tabState<Value>(name: string): SharedState<Value | undefined> {
  if (!tabStates.has(name)) {
    const key = `persona-lab ${name}`
    const state = sharedState<unknown>(JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined)
    tabStates.set(name, {
      ...state,
      set(next) {
        // First, so that a text too long for the storage still reaches the screen.
        state.set(next)
        if (next === undefined) sessionStorage.removeItem(key)
        else sessionStorage.setItem(key, JSON.stringify(next))
      },
    })
  }
  return tabStates.get(name) as SharedState<Value | undefined>
}
