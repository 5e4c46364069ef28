import { spawn, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { InputError } from '../foundation/errors.ts'
import { packageFolder } from '../foundation/locations.ts'

const downloadMilliseconds = 300_000

/** Shows the desktop app until it closes. Returns null then, or the reason why it could not open. */
export async function showWindow(lab: string, page: string | undefined, signal: AbortSignal): Promise<string | null> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return 'There is no display'
  const executable = findElectron()
  if (!executable) return 'Electron is not installed and could not be downloaded'

  const args = [packageFolder, `--lab=${lab}`, ...(page ? [`--page=${page}`] : [])]
  if (process.getuid?.() === 0) {
    console.error('Chromium has no sandbox for the root user. Prefer an ordinary account.')
    args.push('--no-sandbox')
  }
  const app = spawn(executable, args, {
    env: { ...process.env, PERSONA_LAB_NODE: process.execPath, ELECTRON_RUN_AS_NODE: undefined },
    stdio: ['ignore', 2, 2, 'ipc'],
  })
  signal.addEventListener('abort', () => app.connected && app.disconnect())
  let opened = false
  app.on('message', () => (opened = true))
  return new Promise((resolve, reject) => {
    app.on('error', (error) => resolve(`Electron did not start (${error.message})`))
    app.on('exit', (status, killedBy) => {
      const ending = killedBy ?? `exit status ${status}`
      if (status === 0 || signal.aborted) resolve(null)
      else if (opened) reject(new Error(`The app ended with ${ending}.`))
      else resolve(`Electron did not start (${ending})`)
    })
  })
}

function findElectron(): string | null {
  const named = process.env.PERSONA_LAB_ELECTRON
  if (named && !existsSync(named)) throw new InputError(`PERSONA_LAB_ELECTRON names ${named}, which does not exist.`)
  if (named) return named

  const modules = createRequire(path.join(packageFolder, 'package.json')).resolve.paths('electron') ?? []
  const folder = modules.map((each) => path.join(each, 'electron')).find((each) => existsSync(each))
  if (!folder) return null
  if (!existsSync(path.join(folder, 'path.txt'))) console.error('Downloading Electron…')
  // Loading the package yields its executable's path, after downloading it if need be, which it reports on stdout.
  const { status, stdout } = spawnSync(process.execPath, ['-p', 'require(process.argv[1])', folder], {
    encoding: 'utf8',
    timeout: downloadMilliseconds,
  })
  return status === 0 ? stdout.trim().split('\n').at(-1)! : null
}
