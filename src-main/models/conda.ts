import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, rm } from 'node:fs/promises'
import path from 'node:path'
import { promisify } from 'node:util'
import { Interruption, messageOf } from '../foundation/errors.ts'
import { findProgram } from './programs.ts'

export function findCondaClient(): string | undefined {
  return findProgram('micromamba') ?? findProgram('mamba') ?? findProgram('conda')
}

/** Makes `folder` a conda environment that holds conda-forge's `matchSpec`, in place of whatever was there. */
export async function installCondaPackage(folder: string, matchSpec: string, signal?: AbortSignal): Promise<void> {
  const client = findCondaClient()
  if (!client) {
    throw new Interruption(
      `Installing ${matchSpec} needs micromamba, mamba or conda on PATH. See https://mamba.readthedocs.io, then run "persona-lab setup" again.`,
    )
  }
  await rm(folder, { recursive: true, force: true })
  await mkdir(path.dirname(folder), { recursive: true })
  const args = ['create', '--yes', '--quiet', '--prefix', folder, '--override-channels', '-c', 'conda-forge', matchSpec]
  try {
    await promisify(execFile)(client, args, { signal })
  } catch (error) {
    // Half an environment would later pass for a whole one.
    await rm(folder, { recursive: true, force: true })
    signal?.throwIfAborted()
    throw new Interruption(`Could not install ${matchSpec} from conda-forge. ${messageOf(error).trim()}`)
  }
}

export function findCondaProgram(folder: string, name: string): string | undefined {
  return [path.join(folder, 'bin', name), path.join(folder, 'Library', 'bin', `${name}.exe`)].find(existsSync)
}
