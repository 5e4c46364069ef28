import type { RouteResult } from '../api/dispatch.ts'

export interface FileQuestion {
  title: string
  /** Without dots. Default: any file. */
  extensions?: string[]
  /** Ask for a folder instead of a file. */
  folder?: boolean
}

export type ShellEvent =
  | { type: 'navigate'; path: string }
  | { type: 'command'; command: 'import-run' | 'open-spec' | 'go-to' | 'back' | 'forward' }
  | { type: 'engine-restarted'; ending: string }

/** What the preload gives the page as `window.personaLab`. A browser has none. */
export interface Bridge {
  call(name: string, input: unknown): Promise<RouteResult>
  pickFile(question: FileQuestion): Promise<string | null>
  pickSavePath(name: string): Promise<string | null>
  saveFile(name: string, bytes: Uint8Array): Promise<boolean>
  pathOf(file: File): string
  admitParticipant(): Promise<void>
  /** Returns the function that stops listening. */
  listen(listener: (event: ShellEvent) => void): () => void
}
