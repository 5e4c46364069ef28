import { modelNames, tinyModels } from '../../src-main/models/catalog.ts'
import { findOllama, installOllama } from '../../src-main/models/ollama/program.ts'
import { startOllama } from '../../src-main/models/ollama/start.ts'
import { obtainModel } from '../../src-main/models/setup/obtain.ts'

export type TestOllama = Awaited<ReturnType<typeof startTestOllama>>

/**
 * A real Ollama on a free port, with the tiny models and any others named. It installs what is missing. Until `stop`,
 * this process and its children use it; `env` is for a child that is given its own environment.
 */
export async function startTestOllama(moreModels: string[] = []) {
  if (!findOllama()) await installOllama()
  const server = await startOllama(findOllama()!)
  const before = process.env.OLLAMA_HOST
  async function stop() {
    if (before === undefined) delete process.env.OLLAMA_HOST
    else process.env.OLLAMA_HOST = before
    await server.stop()
  }
  try {
    for (const name of [...modelNames(tinyModels), ...moreModels]) await obtainModel(server, name, () => {})
  } catch (error) {
    await stop()
    throw error
  }
  process.env.OLLAMA_HOST = server.url
  return { url: server.url, modelsFolder: server.modelsFolder, env: { OLLAMA_HOST: server.url }, stop }
}
