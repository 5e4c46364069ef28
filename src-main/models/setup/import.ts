import { createReadStream } from 'node:fs'
import { rm, writeFile } from 'node:fs/promises'
import path from 'node:path'
import type { CreateRequest } from 'ollama'
import type { ReportProgress } from '../../foundation/progress.ts'
import { serverFetch, type Connection } from '../http.ts'
import { ollamaClient } from '../ollama/client.ts'
import { sha256Of } from '../../foundation/hash.ts'
import { downloadSnapshot } from './hub.ts'
import { recipeFor } from './recipe.ts'

export interface Destination extends Connection {
  /** Known for a server that we started. */
  modelsFolder?: string
}

/** Makes the Ollama model `name` from a Hugging Face repository of safetensors. */
export async function importModel(
  destination: Destination,
  name: string,
  repository: string,
  progress: ReportProgress,
): Promise<void> {
  const snapshot = await downloadSnapshot(repository, progress, destination.signal)
  const { replaced, settings, quantize } = await recipeFor(snapshot)
  const sent = snapshot.files.filter((file) => !file.includes('/') && !file.endsWith('.jinja'))
  const report = (done: number): void => progress({ stage: `Converting ${name}`, done, total: 2 * sent.length })

  const files: Record<string, string> = {}
  for (const [index, file] of sent.entries()) {
    report(index)
    const source = path.join(snapshot.folder, file in replaced ? `replaced-${file}` : file)
    if (file in replaced) await writeFile(source, JSON.stringify(replaced[file]))
    files[file] = `sha256:${await sha256Of(source)}`
    const upload = { method: 'POST', body: createReadStream(source, { highWaterMark: 1 << 20 }), duplex: 'half' }
    await serverFetch(destination)(`${destination.url}/api/blobs/${files[file]}`, upload)
  }
  report(sent.length)
  // In two steps, because deleting the full-precision model is the only way to have its weights removed.
  const client = ollamaClient(destination)
  const model = quantize ? `${name}-unquantized` : name
  await client.create({ model, files, ...settings } as Omit<CreateRequest, 'stream'>)
  if (quantize) {
    await client.create({ model: name, from: model, quantize })
    await client.delete({ model })
  }

  await rm(snapshot.folder, { recursive: true })
  // Ollama clears converted sources when it next starts, but our own server is told not to.
  const { modelsFolder } = destination
  if (!modelsFolder) return
  for (const digest of Object.values(files)) {
    await rm(path.join(modelsFolder, 'blobs', digest.replace(':', '-')), { force: true })
  }
}
