import { InputError } from '../foundation/errors.ts'

const variable = 'PERSONA_LAB_PASSPHRASE'

/** Never from an argument, which the shell's history and the list of processes would show. */
export async function readPassphrase(whose = "the study's"): Promise<string> {
  const given = process.env[variable]
  // A model server that the lab starts would inherit it.
  delete process.env[variable]
  if (given) return given
  if (!process.stdin.isTTY)
    throw new InputError(`This needs ${whose} passphrase. Run it in a terminal, or set ${variable}.`)
  return askHidden(`Enter ${whose} passphrase:`)
}

/** One that is typed is asked for twice, since a slip would lock the data for good. */
export async function readNewPassphrase(): Promise<string> {
  const isTyped = !process.env[variable]
  const passphrase = await readPassphrase('a new')
  if (isTyped && passphrase !== (await askHidden('Enter it again:')))
    throw new InputError('The two passphrases differ, so nothing was set up.')
  return passphrase
}

async function askHidden(message: string): Promise<string> {
  const { default: password } = await import('@inquirer/password')
  return password({ message }, { output: process.stderr })
}
