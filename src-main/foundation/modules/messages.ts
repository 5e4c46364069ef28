// What passes between Persona Lab and a module's thread. Calls are answered in the order in which they were sent.

export interface ThreadData {
  file: string
  /** The own files that it may load. Left out while they are still being found. */
  digests?: Record<string, string>
}

export interface Call {
  /** The default export, the object that its `create` last gave, or the file, which answers with its shape. */
  on: 'export' | 'object' | 'file'
  name: string
  args: unknown[]
  /** The first argument gains an async function by each of these names, which asks the caller. */
  callbacks: string[]
  /** The first argument gains `random(...purpose)`, which derives from this. */
  stream?: string
  /** For a function whose result means nothing, and may be anything. */
  ignoresValue?: boolean
}

export interface ModuleShape {
  name?: string
  functions: string[]
  loaded: Record<string, string>
}

export type ToThread = Call | { callback: number; value: unknown }

export type FromThread =
  | { value: unknown }
  | { threw: string }
  | { unsendable: string }
  | { changed: string }
  | { callback: number; name: string; args: unknown[] }
