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
  const { default: password } = await import('@inquirer/password')
  return password({ message: `Enter ${whose} passphrase:` }, { output: process.stderr })
}
