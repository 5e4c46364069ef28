import { once } from 'node:events'
import { InvalidArgumentError, type Command } from 'commander'
import { Interruption } from '../../foundation/errors.ts'
import type { CommandContext, CommandResult } from '../../runs/command-line.ts'
import { mostGenerations } from '../../studies/assistant/settings.ts'
import { firstModels } from '../../studies/personal/first-models.ts'
import { createPersonal, personalSettings, type Personal } from '../../studies/personal/vault.ts'
import { modelName } from '../../studies/play/protocol.ts'
import { labAction } from '../command.ts'
import { readNewPassphrase, readPassphrase } from '../passphrase.ts'
import { parsePort } from './serve.ts'

type Context = CommandContext<{ port?: number; bestOf?: number; generator?: string; embedder?: string; json?: boolean }>

export function assistantCommand(program: Command): void {
  const command = program
    .command('assistant')
    .description('serve what "Personalise for me" has learned to any chat app, on loopback')
    .option('--port <number>', 'the port to listen on (default: the one that it had last)', parsePort)
    .option('--best-of <number>', 'write this many replies and send the best (default: as set in the app)', parseCount)
    .option('--generator <model>', 'the model that answers from now on', parseModel)
    .option('--embedder <model>', 'the model that embeds the personas from now on', parseModel)
    .addHelpText(
      'after',
      '\nThe passphrase is asked for, or read from PERSONA_LAB_PASSPHRASE. A lab with no personal data is set up under it.',
    )
  labAction(command, serve)
}

/** Prints the address and the key once it can answer, and serves until Ctrl-C or until the data is erased. */
async function serve(context: Context): Promise<CommandResult> {
  const { lab, options, signal } = context
  const personal = createPersonal(lab, { isHeadless: true })
  await (personal.id() === null ? setUp : unlock)(personal, context)
  await personasBuilt(personal, context)
  const assistant = await personal.assistant(undefined)
  await assistant.serve(options)

  const { address, problem } = assistant.status()
  const { url, key, model } = address!
  if (problem) console.error(problem)
  const text = `Give your chat app these, as an OpenAI-compatible connection.\nAddress: ${url}\nKey:     ${key}\nModel:   ${model}\nStop it with Ctrl-C.`
  console.log(options.json ? JSON.stringify({ url, key }) : text)
  const ended = AbortSignal.any([signal, assistant.closing])
  if (!ended.aborted) await once(ended, 'abort')
  if (!signal.aborted) console.error('Your data was erased, so the assistant has stopped.')
  return { json: undefined, text: '' }
}

async function setUp(personal: Personal, { lab, options, signal }: Context): Promise<void> {
  const models = await firstModels(lab, options, signal)
  await personal.create(await readNewPassphrase(), personalSettings.parse({ models }))
  console.error(
    `Your encrypted data is set up in ${lab.folder}. The assistant answers as ${models.generator} does until you teach it in the app, under "Personalise for me". --generator names another model.`,
  )
}

async function unlock(personal: Personal, { options: { generator, embedder } }: Context): Promise<void> {
  await personal.unlock(await readPassphrase('your'))
  if (generator || embedder)
    await personal.changeModels(undefined, { ...(generator && { generator }), ...(embedder && { embedder }) })
}

async function personasBuilt(personal: Personal, { progress, signal }: Context): Promise<void> {
  for (;;) {
    signal.throwIfAborted()
    const view = await personal.view()
    if (view.state !== 'open' || view.pool) return
    if (view.scene.stage === 'problem') throw new Interruption(view.scene.message)
    if (view.scene.stage === 'waiting' && view.scene.progress) progress(view.scene.progress)
  }
}

function parseModel(text: string): string {
  const { data, error } = modelName.safeParse(text)
  if (error) throw new InvalidArgumentError(`${error.issues[0].message}.`)
  return data
}

function parseCount(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) < 1 || Number(text) > mostGenerations)
    throw new InvalidArgumentError(`Give a number from 1 to ${mostGenerations}.`)
  return Number(text)
}
