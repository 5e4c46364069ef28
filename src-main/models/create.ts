import type { Ollama } from 'ollama'
import { InputError, Interruption } from '../foundation/errors.ts'
import { fieldError } from '../foundation/field-errors.ts'
import type { Lab } from '../store/lab.ts'
import { lookupSeconds, withDeadline } from './deadline.ts'
import { isLoopback } from './hosts.ts'
import { describeFault } from './http.ts'
import { cloudRefusal, hasCloudName, ollamaClient } from './ollama/client.ts'
import { findOrStartOllama, missingOllama } from './ollama/local.ts'
import { providers } from './providers/index.ts'
import type { ListedModel } from './providers/types.ts'

export interface PersonaModel {
  name: string
  /** The model that it is made from. */
  from: string
  system: string
}

interface LocalOllama {
  client: Ollama
  find(name: string): ListedModel | undefined
}

/** Gives this machine's Ollama a model that is `from` with a system message. It replaces no model but `earlier`. */
export async function createPersonaModel(lab: Lab, model: PersonaModel, earlier?: PersonaModel): Promise<void> {
  const { name, from, system } = model
  if (!/^\w[\w.-]{0,79}(:\w[\w.-]{0,79})?$/.test(name) || hasCloudName(name)) {
    throw fieldError('name', `"${name}" cannot name a model. Use letters, digits, dots and hyphens, such as my-style.`)
  }
  await withOllama(lab, `${earlier ? 'update' : 'create'} "${name}"`, async (ollama) => {
    const { client, find } = ollama
    if (find(name) && !earlier) throw fieldError('name', `Ollama already has a model "${name}". Choose another name.`)
    if (find(name) && earlier && !(await holds(ollama, earlier)))
      throw new InputError(`Ollama's "${name}" is no longer the model that was created here, so it is left as it is.`)
    if (!find(from))
      throw new InputError(`This machine's Ollama has no model "${from}". Run "persona-lab setup ${from}".`)
    if (find(from)?.cloud) throw cloudRefusal(from)
    if (find(name) === find(from))
      throw new InputError(`"${name}" is the generator, and cannot be made from itself. Change the generator first.`)
    // An Ollama that does not prune, as the lab's own does not, would keep a replaced system message on disk.
    if (find(name)) await client.delete({ model: name })
    await client.create({ model: name, from, system })
  })
}

/** False if it was gone already, or if its name has passed to another model, which stays. */
export function removePersonaModel(lab: Lab, model: PersonaModel): Promise<boolean> {
  return withOllama(lab, `remove "${model.name}"`, async (ollama) => {
    if (!(await holds(ollama, model))) return false
    await ollama.client.delete({ model: model.name })
    return true
  })
}

/** By the system message, because Ollama may repack a model, which changes its digest. */
async function holds({ client, find }: LocalOllama, { name, system }: PersonaModel): Promise<boolean> {
  return find(name) !== undefined && (await client.show({ model: name })).system === system
}

async function withOllama<Value>(lab: Lab, task: string, act: (ollama: LocalOllama) => Promise<Value>): Promise<Value> {
  const server = await findOrStartOllama(lab)
  if (!server) throw new Interruption(missingOllama)
  if (!isLoopback(server.url)) {
    throw new InputError(`A persona is kept on this machine only, but OLLAMA_HOST names ${server.url}. Unset it.`)
  }
  try {
    return await withDeadline(lookupSeconds, undefined, async (signal) => {
      const connection = { url: server.url, signal }
      const models = await providers.ollama.list(connection)
      const find = (wanted: string) => models.find((model) => providers.ollama.isSameName(model.name, wanted))
      return act({ client: ollamaClient(connection), find })
    })
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new Interruption(`Could not ${task}: Ollama at ${server.url} ${describeFault(error)}. Try again.`)
  }
}
