import type { Command } from 'commander'
import { setUp, type SetupResult } from '../../api/setup.ts'
import { printable } from '../../figures/format.ts'
import { Interruption } from '../../foundation/errors.ts'
import { labAction } from '../command.ts'
import { backendLine } from './doctor.ts'

export function setupCommand(program: Command): void {
  const command = program
    .command('setup')
    .description('get Ollama, models and the native back end')
    .argument('[models...]', "names in Ollama's library, or Hugging Face repositories (default: the recommended three)")
    .option('--tiny', 'get the tiny models of the demo instead of the recommended ones')
    .option('--no-backend', 'leave the native TensorFlow back end alone')
  labAction<{ tiny?: boolean; backend: boolean }>(command, async ({ lab, args, options, progress, signal }) => {
    const request = { models: args, tiny: options.tiny, backend: options.backend }
    const result = await setUp(lab, request, progress, signal).catch((error: unknown) => {
      throw signal.aborted ? new Interruption('Set-up was stopped. The same command continues it.') : error
    })
    const failed = result.models.filter((model) => model.how === 'failed')
    for (const { problem } of failed) console.error(printable(problem))
    const exitCode = failed.length === 0 ? 0 : failed.every(({ isInputError }) => isInputError) ? 2 : 1
    return { json: result, text: summary(result), exitCode }
  })
}

const words = {
  running: 'already running',
  started: 'started when needed',
  installed: 'installed from conda-forge',
  present: 'already here',
  pulled: "pulled from Ollama's library",
  imported: 'imported from Hugging Face',
  failed: 'failed',
}

function summary({ ollama, models, backend }: SetupResult): string {
  return [
    `Ollama ${ollama.version}: ${words[ollama.how]}`,
    ...models.map(({ name, how }) => `${name}: ${words[how]}`),
    ...(backend ? [backendLine(backend)] : []),
  ].join('\n')
}
