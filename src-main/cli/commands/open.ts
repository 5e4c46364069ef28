import type { Command } from 'commander'
import { suggestion } from '../../datasets/validate.ts'
import { InputError } from '../../foundation/errors.ts'
import type { CommandContext, CommandResult } from '../../runs/command-line.ts'
import { labAction } from '../command.ts'
import { showWindow } from '../electron.ts'
import { serve } from './serve.ts'

export function openCommand(program: Command): void {
  const command = program
    .command('open', { isDefault: true })
    .description('open the desktop app (the default)')
    .allowExcessArguments()
    // Whatever names no command arrives here.
    .hook('preAction', ({ args: [word] }) => {
      if (word === undefined) return
      const names = program.commands.map((each) => each.name())
      if (names.includes(word))
        throw new InputError(`Put the options after the command: persona-lab ${word} --lab DIR.`)
      throw new InputError(`There is no command "${word}". ${suggestion(word, names)}`)
    })
  labAction(command, (context) => openApp(context))
}

/** In a window if one can be had, and otherwise in a browser. */
export async function openApp(context: CommandContext<object>, page?: string): Promise<CommandResult> {
  const obstacle = await showWindow(context.lab.folder, page, context.signal)
  if (!obstacle) return { json: { lab: context.lab.folder }, text: '' }
  console.error(`${obstacle}, so here is the same interface for a browser.`)
  return serve(context, page)
}
