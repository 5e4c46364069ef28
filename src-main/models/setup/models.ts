import { InputError, Interruption, messageOf } from '../../foundation/errors.ts'
import type { ReportProgress } from '../../foundation/progress.ts'
import type { Lab } from '../../store/lab.ts'
import { lookupSeconds, withDeadline } from '../deadline.ts'
import { describeFault } from '../http.ts'
import { findOrStartOllama, missingOllama } from '../ollama/local.ts'
import { installOllama } from '../ollama/program.ts'
import { providers } from '../providers/index.ts'
import { obtainModel, sourceOf, type Obtained } from './obtain.ts'

export interface ModelsSetup {
  ollama: { version: string; how: 'running' | 'started' | 'installed' }
  models: (Obtained | { name: string; how: 'failed'; problem: string; isInputError: boolean })[]
}

/** Gets an Ollama and then each model. One model's failure does not stop the others. */
export async function setUpModels(
  lab: Lab,
  requests: string[],
  progress: ReportProgress,
  signal?: AbortSignal,
): Promise<ModelsSetup> {
  const sources = new Map(requests.map((request) => [sourceOf(request).name, request]))
  let server = await findOrStartOllama(lab, signal)
  let how: ModelsSetup['ollama']['how'] = server && 'stop' in server ? 'started' : 'running'
  if (!server) {
    progress({ stage: 'Installing Ollama from conda-forge', done: 0, total: 1 })
    await installOllama(signal)
    server = await findOrStartOllama(lab, signal)
    how = 'installed'
  }
  if (!server) throw new Interruption(missingOllama)
  const version = await checkedVersion(server.url, signal)

  const models: ModelsSetup['models'] = []
  for (const [name, request] of sources) {
    try {
      models.push(await obtainModel({ ...server, signal }, request, progress))
    } catch (error) {
      signal?.throwIfAborted()
      models.push({ name, how: 'failed', problem: messageOf(error), isInputError: error instanceof InputError })
    }
  }
  return { ollama: { version, how }, models }
}

async function checkedVersion(url: string, signal?: AbortSignal): Promise<string> {
  try {
    return await withDeadline(lookupSeconds, signal, (signal) => providers.ollama.version({ url, signal }))
  } catch (error) {
    signal?.throwIfAborted()
    if (error instanceof InputError) throw error
    throw new Interruption(`Ollama at ${url} ${describeFault(error)}. Restart it, or point OLLAMA_HOST elsewhere.`)
  }
}
