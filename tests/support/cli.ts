import { spawn } from 'node:child_process'
import path from 'node:path'
import { packageFolder } from '../../src-main/foundation/locations.ts'

/** The built command, which users run. It also starts in a third of the time that the sources take. */
export const cliScript = path.join(packageFolder, 'bin', 'persona-lab.js')

/** Starts the real command line. `done` resolves however it ends. */
export function startCli(args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, [cliScript, ...args], {
    env: { ...process.env, ...env },
  })
  const output = { stdout: '', stderr: '' }
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text))
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text))
  const done = new Promise<typeof output & { status: number | null }>((resolve) =>
    child.on('close', (status) => resolve({ ...output, status })),
  )
  return { child, output, done }
}

/** The JSON document of a command that must succeed. */
export async function cliJson(args: string[], env: Record<string, string> = {}) {
  const { status, stdout, stderr } = await startCli([...args, '--json'], env).done
  if (status !== 0) throw new Error(`persona-lab ${args.join(' ')} ended with ${status}: ${stderr}`)
  return JSON.parse(stdout)
}
