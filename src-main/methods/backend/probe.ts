import { execFile, type ExecFileException } from 'node:child_process'
import { promisify } from 'node:util'
import { processScript } from '../../foundation/locations.ts'
import type { Backend } from './loaded.ts'
import { hasNvidiaCard, preloadedLibraries } from './native.ts'

export interface BackendStatus extends Backend {
  /** Why an installed native back end is not in use. */
  note: string | null
}

/** What a run started now would use. It takes a second or two, because a new process loads it and trains on it. */
export async function backendStatus(signal?: AbortSignal): Promise<BackendStatus> {
  const wanted = process.env.PERSONA_LAB_BACKEND
  try {
    return await probe(wanted, signal)
  } catch (error) {
    signal?.throwIfAborted()
    if (wanted || !hasNvidiaCard()) throw error
    const { code, signal: killedBy, stderr = '' } = error as ExecFileException
    const reason = `(${killedBy ?? `exit status ${code}`}). ${stderr.trim().slice(0, 500)}`.trim()
    return { backend: 'wasm', device: 'CPU', note: `The native back end is installed, but crashed ${reason}` }
  }
}

export async function probe(backend = '', signal?: AbortSignal): Promise<BackendStatus> {
  const env = { ...process.env, ...preloadedLibraries(), PERSONA_LAB_BACKEND: backend, ELECTRON_RUN_AS_NODE: '1' }
  const script = processScript('methods/backend/probe.process')
  return JSON.parse((await promisify(execFile)(process.execPath, [script], { env, signal })).stdout)
}
