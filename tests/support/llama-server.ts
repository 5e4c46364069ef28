import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { dataFolder, processScript } from '../../src-main/foundation/locations.ts'
import { findCondaProgram, installCondaPackage } from '../../src-main/models/conda.ts'
import { freePort } from '../../src-main/models/ollama/start.ts'

const folder = path.join(dataFolder, 'tools', 'llama.cpp')

export async function installLlamaServer() {
  if (!findCondaProgram(folder, 'llama-server')) await installCondaPackage(folder, 'llama.cpp=*=cpu*')
}

/** Serves the weights that Ollama keeps in `modelsFolder`, until the test ends. */
export async function startLlamaServer(modelsFolder: string, model: string, flags: string[] = []) {
  const manifest = path.join(modelsFolder, 'manifests', 'registry.ollama.ai', 'library', model, 'latest')
  const layers: { mediaType: string; digest: string }[] = JSON.parse(readFileSync(manifest, 'utf8')).layers
  const weights = layers.find(({ mediaType }) => mediaType.endsWith('.model'))!.digest.replace(':', '-')
  const port = String(await freePort())
  const args = [
    '-m',
    path.join(modelsFolder, 'blobs', weights),
    '--alias',
    model,
    '--host',
    '127.0.0.1',
    '--port',
    port,
  ]
  const keeper = spawn(
    process.execPath,
    [
      processScript('models/ollama/keeper.process'),
      findCondaProgram(folder, 'llama-server')!,
      ...args,
      '-t',
      '1',
      '-np',
      '1',
      '-c',
      '512',
      ...flags,
    ],
    { detached: true, stdio: ['pipe', 'ignore', 'ignore'] },
  )
  const exited = once(keeper, 'exit')
  onTestFinished(async () => {
    keeper.stdin.destroy()
    await exited
  })
  const url = `http://127.0.0.1:${port}`
  await vi.waitFor(
    async () => {
      if (!(await fetch(`${url}/health`)).ok) throw new Error('llama-server is still loading.')
    },
    { timeout: 120_000, interval: 200 },
  )
  return { url, kill: () => process.kill(-keeper.pid!, 'SIGKILL') }
}
