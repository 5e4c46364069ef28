import { Command, CommanderError } from 'commander'
import { InputError, messageOf } from '../foundation/errors.ts'
import { commands } from './commands/index.ts'

const program = new Command('persona-lab')
  .description('Personalise local language models, and measure whether people like the result.')
  .exitOverride()
for (const register of commands) register(program)

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2
    return
  }
  if (process.env.PERSONA_LAB_DEBUG) console.error(error)
  if (process.argv.includes('--json')) console.log(JSON.stringify({ error: messageOf(error) }))
  console.error(messageOf(error))
  process.exitCode = error instanceof InputError ? 2 : 1
})
