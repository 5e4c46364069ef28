import { InputError, Interruption } from '../foundation/errors.ts'
import type { Lab } from '../store/lab.ts'
import { lookupSeconds, withDeadline } from './deadline.ts'
import { isLoopback } from './hosts.ts'
import { describeFault } from './http.ts'
import { cloudRefusal, hasCloudName, ollamaClient } from './ollama/client.ts'
import { findOrStartOllama, missingOllama } from './ollama/local.ts'
import { providers } from './providers/index.ts'

interface PersonaModel {
  name: string
  /** The model that it is made from. */
  from: string
  system: string
}

/** Adds to this machine's Ollama a model that is `from` with a system message. It never replaces a model. */
export async function createPersonaModel(lab: Lab, { name, from, system }: PersonaModel): Promise<void> {
  if (!/^\w[\w.-]{0,79}(:\w[\w.-]{0,79})?$/.test(name) || hasCloudName(name)) {
    throw new InputError(`"${name}" cannot name a model. Use letters, digits, dots and hyphens, such as my-style.`)
  }
  const server = await findOrStartOllama(lab)
  if (!server) throw new Interruption(missingOllama)
  if (!isLoopback(server.url)) {
    throw new InputError(`A persona is kept on this machine only, but OLLAMA_HOST names ${server.url}. Unset it.`)
  }
  try {
    await withDeadline(lookupSeconds, undefined, async (signal) => {
      const connection = { url: server.url, signal }
      const models = await providers.ollama.list(connection)
      const find = (wanted: string) => models.find((model) => providers.ollama.isSameName(model.name, wanted))
      if (find(name)) throw new InputError(`Ollama already has a model "${name}". Choose another name.`)
      if (!find(from))
        throw new InputError(`This machine's Ollama has no model "${from}". Run "persona-lab setup ${from}".`)
      if (find(from)?.cloud) throw cloudRefusal(from)
      await ollamaClient(connection).create({ model: name, from, system })
    })
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new Interruption(`Could not create "${name}": Ollama at ${server.url} ${describeFault(error)}. Try again.`)
  }
}
