// Typed work that outlasts a reload. It lies unencrypted in the tab's storage, so it is not for passphrases, nor for
// what a person wrote about themselves: see `useVaultDraft`.
import { useCallback } from 'react'
import { useStore } from 'zustand'
import { tabStore, type TabStore } from './tab-store.ts'

/** A store each, so that a draft too long for the tab's storage costs no other. */
const stores = new Map<string, TabStore<{ value?: unknown }>>()

export interface Draft<Value> {
  value: Value
  set(value: Value): void
  /** Call it once the form is saved. */
  discard(): void
  isEdited: boolean
}

/** Like `useState`, for JSON. The key names the form and what it is about, such as `study ${id}`. */
export function useDraft<Value>(key: string, initial: Value): Draft<Value> {
  if (!stores.has(key)) stores.set(key, tabStore(`draft ${key}`, {}))
  const store = stores.get(key)!
  const stored = useStore(store).value as Value | undefined
  const set = useCallback((value?: Value) => store.setState({ value }), [store])
  return {
    value: stored ?? initial,
    set,
    discard: () => set(undefined),
    isEdited: stored !== undefined,
  }
}

/**
 * A draft of something that is saved already, and that another window may save again. Only what was changed here is laid
 * over `saved`, so that the other's changes stay.
 */
export function useEdit<Value>(key: string, saved: Value): Draft<Value> & { isOvertaken: boolean } {
  const draft = useDraft(key, { base: saved, edited: saved, wasOvertaken: false })
  const { base, edited, wasOvertaken } = draft.value
  const isOvertaken = wasOvertaken || !isSame(base, saved)
  return {
    ...draft,
    value: rebased(base, edited, saved) as Value,
    set: (value) => draft.set({ base: saved, edited: value, wasOvertaken: isOvertaken }),
    isOvertaken,
  }
}

/** Objects merge key by key. A list is one value. */
function rebased(base: unknown, edited: unknown, saved: unknown): unknown {
  if (isSame(base, edited)) return saved
  if (!isObject(base) || !isObject(edited) || !isObject(saved)) return edited
  const keys = Object.keys({ ...saved, ...edited })
  return Object.fromEntries(keys.map((key) => [key, rebased(base[key], edited[key], saved[key])]))
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b)
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
