import { InputError } from '../../foundation/errors.ts'
import type { Lab } from '../../store/lab.ts'
import { glanceSeconds, withDeadline } from '../deadline.ts'
import { isLoopback, serverUrl } from '../hosts.ts'
import { isConnectionRefused } from '../http.ts'
import { readServerList, serverListFile } from '../server-list.ts'
import { ollamaVersion } from './client.ts'
import { findOllama } from './program.ts'
import { ownSlots, startOllama, type StartedOllama } from './start.ts'

export const missingOllama =
  'No Ollama is running or installed. Run "persona-lab setup", or get it from https://ollama.com/download.'

const started = new WeakMap<Lab, Promise<StartedOllama | undefined>>()

export type LentOllama = Omit<StartedOllama, 'isRunning' | 'stop'>
const lenders = new WeakMap<Lab, () => Promise<LentOllama | undefined>>()

/** For a child process, since a second server would load each model again. */
export async function lendOllama(lab: Lab): Promise<LentOllama | undefined> {
  const server = await ownOllama(lab)
  return server && { url: server.url, file: server.file, modelsFolder: server.modelsFolder }
}

/** Has a child process use its parent's server, and never start one. It asks at each need, since the port may change. */
export function borrowOllama(lab: Lab, ask: () => Promise<LentOllama | undefined>): void {
  lenders.set(lab, ask)
}

/** Where the user's own Ollama would be. */
export function usersOllamaUrl(lab: Lab): string {
  const host = process.env.OLLAMA_HOST ?? ''
  const url = serverUrl(host)
  if (!url) throw new InputError(`OLLAMA_HOST is "${host}", which is no server address. Write it like 127.0.0.1:11434.`)
  if (!isLoopback(url) && !readServerList(lab.folder).servers.some((server) => server.url === url)) {
    throw new InputError(
      `OLLAMA_HOST names ${url}, which is not loopback. To send it your text, list it in ${serverListFile(lab.folder)}; otherwise unset OLLAMA_HOST.`,
    )
  }
  return url
}

/** The user's running Ollama, else one that we start. Undefined if none is installed. */
export async function findOrStartOllama(
  lab: Lab,
  signal?: AbortSignal,
): Promise<{ url: string } | StartedOllama | undefined> {
  const url = usersOllamaUrl(lab)
  try {
    await withDeadline(glanceSeconds, signal, (signal) => ollamaVersion({ url, signal }))
  } catch (error) {
    signal?.throwIfAborted()
    // One that is there but unwell is still the user's server: its faults are reported when it is used.
    if (isConnectionRefused(error)) return ownOllama(lab)
  }
  return { url }
}

/** The lab's own server, which is started at first need, and again if it has died. It stops with the lab. */
export function ownOllama(lab: Lab): Promise<StartedOllama | undefined> {
  const start = async (): Promise<StartedOllama | undefined> => {
    lab.closing.throwIfAborted()
    if (lenders.has(lab)) {
      const lent = await lenders.get(lab)!()
      return lent && { ...lent, isRunning: () => false, stop: async () => undefined }
    }
    const program = findOllama()
    return program && startOllama(program)
  }
  if (!started.has(lab)) {
    lab.onClose(async () => {
      const [last] = await Promise.allSettled([started.get(lab)])
      if (last.status === 'fulfilled') await last.value?.stop()
    })
  }
  const previous = started.get(lab) ?? Promise.resolve(undefined)
  const current = previous.then((server) => (server?.isRunning() ? server : start()), start)
  started.set(lab, current)
  return current
}

/** Points a child process at the lab's own server, if that is running, so that the models are not loaded twice. */
export async function ownOllamaEnvironment(lab: Lab): Promise<Record<string, string>> {
  const [last] = await Promise.allSettled([started.get(lab)])
  return last.status === 'fulfilled' && last.value?.isRunning()
    ? { OLLAMA_HOST: last.value.url, OLLAMA_NUM_PARALLEL: String(ownSlots()) }
    : {}
}
