import type { Command } from 'commander'
import { Interruption } from '../foundation/errors.ts'
import { defaultLabFolder } from '../foundation/locations.ts'
import type { CommandContext, CommandResult } from '../runs/command-line.ts'
import { storeFault } from '../store/faults.ts'
import { openLab } from '../store/lab.ts'
import { progressBar } from './progress-bar.ts'

/** Gives a command `--lab` and `--json`, an open lab and a progress bar, and prints what it returns. */
export function labAction<Options = object>(
  command: Command,
  act: (context: CommandContext<Options>) => CommandResult | Promise<CommandResult>,
): void {
  command
    .option('--lab <dir>', 'the lab folder', defaultLabFolder)
    .option('--json', 'print one JSON document on stdout')
    .action(async () => {
      const options = command.opts<{ lab: string; json?: boolean }>()
      const lab = openLab(options.lab)
      const bar = progressBar()
      const stop = new AbortController()
      for (const name of ['SIGINT', 'SIGTERM'])
        process.once(name, () => stop.abort(new Interruption('Stopped. What was stored is kept.')))
      try {
        const context = {
          lab,
          args: command.args,
          options: options as Options,
          progress: bar.update,
          signal: stop.signal,
        }
        const result = await act(context)
        bar.stop()
        const output = options.json ? JSON.stringify(result.json, null, 2) : result.text
        if (output) process.stdout.write(output.endsWith('\n') ? output : `${output}\n`)
        process.exitCode = result.exitCode ?? 0
      } catch (error) {
        throw storeFault(error, lab.file) ?? error
      } finally {
        bar.stop()
        await lab.close()
      }
    })
}
