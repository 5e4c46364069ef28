import { create, type StoreApi, type UseBoundStore } from 'zustand'
import { createJSONStorage, persist } from 'zustand/middleware'

export type TabStore<State> = UseBoundStore<StoreApi<State>>

/** JSON state that outlives screens and a reload, and ends with its tab or window. */
export function tabStore<State extends object>(name: string, initial: State): TabStore<State> {
  const storage = createJSONStorage<State>(() => sessionStorage)
  return create<State>()(persist(() => initial, { name: `persona-lab ${name}`, storage }))
}
