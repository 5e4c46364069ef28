import { InputError, Interruption } from '../../foundation/errors.ts'
import type { ReportProgress } from '../../foundation/progress.ts'
import { importedModels } from '../catalog.ts'
import { describeFault, type Connection } from '../http.ts'
import { canonicalName, cloudRefusal, familyOf, hasCloudName, ollamaClient } from '../ollama/client.ts'
import { providers } from '../providers/index.ts'
import { requireVersionFor } from '../providers/ollama.ts'
import { importModel } from './import.ts'

export interface Obtained {
  /** What a spec calls it. */
  name: string
  how: 'present' | 'pulled' | 'imported'
}

interface ModelSource {
  name: string
  /** On Hugging Face. With none, the model is pulled. */
  repository?: string
}

const part = String.raw`\w[\w.-]{0,95}`
const repositoryName = new RegExp(`^(?:https://huggingface\\.co/)?(${part}/(${part}))/?$`)
const ollamaName = new RegExp(`^(${part}/){0,2}${part}(:${part})?$`)

/** `owner/model` is a Hugging Face repository; with a tag, or with no owner, it is a name in Ollama's library. */
export function sourceOf(request: string): ModelSource {
  const text = request.trim()
  const [, repository, model] = repositoryName.exec(text) ?? []
  const known = [...importedModels].find(
    ([name, source]) => name === canonicalName(text) || source.toLowerCase() === repository?.toLowerCase(),
  )
  if (known) return { name: known[0], repository: known[1] }
  if (repository) return { name: model.toLowerCase(), repository }
  if (hasCloudName(text)) throw cloudRefusal(text)
  if (ollamaName.test(text)) return { name: text }
  throw new InputError(
    `"${text.slice(0, 100)}" is no model name. Give one from Ollama's library, such as qwen3.5:4b, or a Hugging Face repository, such as HuggingFaceTB/SmolLM2-360M-Instruct.`,
  )
}

/** A model that is already there is left as it is, since runs are pinned to its digest. */
export async function obtainModel(server: Connection, request: string, progress: ReportProgress): Promise<Obtained> {
  const { name, repository } = sourceOf(request)
  try {
    const present = (await providers.ollama.list(server)).find((model) => providers.ollama.isSameName(model.name, name))
    if (present?.cloud) throw cloudRefusal(name)
    requireVersionFor(name, familyOf(name), await providers.ollama.version(server))
    if (present) return { name, how: 'present' }
    if (repository) await importModel(server, name, repository, progress)
    else await pull(server, name, progress)
    return { name, how: repository ? 'imported' : 'pulled' }
  } catch (error) {
    server.signal?.throwIfAborted()
    if (error instanceof InputError || error instanceof Interruption) throw error
    const fault = describeFault(error)
    if (/file does not exist/.test(fault)) {
      throw new InputError(`Ollama's library has no model "${name}". Look up its name at https://ollama.com/library.`)
    }
    const advice = repository
      ? 'Try again.'
      : 'If Ollama\'s library is out of reach, name a Hugging Face repository, or use "persona-lab setup --tiny".'
    throw new Interruption(`Could not get ${name} through Ollama: ${fault}. ${advice}`)
  }
}

async function pull(connection: Connection, model: string, progress: ReportProgress): Promise<void> {
  const layers = new Map<string, { completed?: number; total: number }>()
  for await (const update of await ollamaClient(connection).pull({ model, stream: true })) {
    if (!update.total) continue
    layers.set(update.digest, update)
    const sum = (field: 'completed' | 'total'): number =>
      layers.values().reduce((all, layer) => all + (layer[field] ?? 0), 0)
    progress({ stage: `Downloading ${model}`, done: sum('completed'), total: sum('total') })
  }
}
