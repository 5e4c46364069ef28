import { once } from 'node:events'
import { InvalidArgumentError, type Command } from 'commander'
import { dispatcher } from '../../api/dispatch.ts'
import { createRoutes } from '../../api/routes.ts'
import type { CommandContext, CommandResult } from '../../runs/command-line.ts'
import { labAction } from '../command.ts'
import { startServer } from '../server.ts'

export function serveCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('give the interface to a browser, on loopback')
    .option('--port <number>', 'the port to listen on (default: a free one)', parsePort)
  labAction(command, serve)
}

/** Prints the link at once, and serves until Ctrl-C. */
export async function serve(
  { lab, options, signal }: CommandContext<{ port?: number; json?: boolean }>,
  page?: string,
): Promise<CommandResult> {
  const { url: home, close } = await startServer(dispatcher(createRoutes(lab), lab.file), options.port ?? 0)
  const url = page ? `${home}&page=${page}` : home
  console.log(
    options.json ? JSON.stringify({ url, lab: lab.folder }) : `Persona Lab is at ${url}\nStop it with Ctrl-C.`,
  )
  if (!signal.aborted) await once(signal, 'abort')
  await close()
  return { json: undefined, text: '' }
}

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a number from 0 to 65535.')
  return Number(text)
}
