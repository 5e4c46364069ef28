import { once } from 'node:events'
import { InvalidArgumentError, type Command } from 'commander'
import { InputError, Interruption } from '../../foundation/errors.ts'
import type { CommandContext, CommandResult } from '../../runs/command-line.ts'
import { mostGenerations } from '../../studies/assistant/settings.ts'
import { createPersonal, type Personal } from '../../studies/personal/vault.ts'
import { labAction } from '../command.ts'
import { readPassphrase } from '../passphrase.ts'
import { parsePort } from './serve.ts'

type Context = CommandContext<{ port?: number; bestOf?: number; json?: boolean }>

export function assistantCommand(program: Command): void {
  const command = program
    .command('assistant')
    .description('serve what "Personalise for me" has learned to any chat app, on loopback')
    .option('--port <number>', 'the port to listen on (default: the one that it had last)', parsePort)
    .option('--best-of <number>', 'write this many replies and send the best (default: as set in the app)', parseCount)
    .addHelpText('after', '\nThe passphrase is asked for, or read from PERSONA_LAB_PASSPHRASE.')
  labAction(command, serve)
}

/** Prints the address and the key once it can answer, and serves until Ctrl-C. */
async function serve(context: Context): Promise<CommandResult> {
  const { lab, options, signal } = context
  const personal = createPersonal(lab, { isHeadless: true })
  if (personal.id() === null)
    throw new InputError(`${lab.folder} has no personal data yet. Set it up in the app, under "Personalise for me".`)
  await personal.unlock(await readPassphrase('your'))
  await personasBuilt(personal, context)
  const assistant = await personal.assistant(undefined)
  await assistant.serve(options)

  const { address, problem } = assistant.status()
  const { url, key, model } = address!
  if (problem) console.error(problem)
  const text = `Give your chat app these, as an OpenAI-compatible connection.\nAddress: ${url}\nKey:     ${key}\nModel:   ${model}\nStop it with Ctrl-C.`
  console.log(options.json ? JSON.stringify({ url, key }) : text)
  if (!signal.aborted) await once(signal, 'abort')
  return { json: undefined, text: '' }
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

function parseCount(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) < 1 || Number(text) > mostGenerations)
    throw new InvalidArgumentError(`Give a number from 1 to ${mostGenerations}.`)
  return Number(text)
}
