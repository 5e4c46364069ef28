import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { Interruption } from '../../foundation/errors.ts'
import { dataFolder } from '../../foundation/locations.ts'
import { findCondaClient, findCondaProgram, installCondaPackage } from '../conda.ts'
import { findProgram } from '../programs.ts'

export interface OllamaProgram {
  file: string
  /** Where a server that we start keeps its models. */
  modelsFolder: string
}

const installFolder = path.join(dataFolder, 'tools', 'ollama')

/** The one on PATH, which keeps the models that its user already has; else the one that `setup` installed. */
export function findOllama(): OllamaProgram | undefined {
  const onPath = findProgram('ollama')
  const file = onPath ?? findCondaProgram(installFolder, 'ollama')
  if (!file) return undefined
  const usersModels = path.join(homedir(), '.ollama', 'models')
  const hasModels = onPath && existsSync(path.join(usersModels, 'manifests', 'registry.ollama.ai'))
  return {
    file,
    modelsFolder: process.env.OLLAMA_MODELS || (hasModels ? usersModels : path.join(dataFolder, 'models')),
  }
}

export async function installOllama(signal?: AbortSignal): Promise<void> {
  if (!findCondaClient()) {
    throw new Interruption(
      'Ollama is not installed. Get it from https://ollama.com/download, or put micromamba on PATH so that Persona Lab can install it. Then run "persona-lab setup" again.',
    )
  }
  await installCondaPackage(installFolder, findProgram('nvidia-smi') ? 'ollama=*=cuda*' : 'ollama=*=cpu*', signal)
}
