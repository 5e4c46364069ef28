import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Readable } from 'node:stream'
import { _electron } from 'playwright-core'
import { onTestFinished } from 'vitest'
import { packageFolder } from '../../src-main/foundation/locations.ts'
import { watchProblems } from './page.ts'
import { sharedPath } from './shared.ts'

/** Builds the app and starts a display, which lasts as long as the test. */
export async function electronEnvironment() {
  execFileSync(process.execPath, ['scripts/build.js'], { cwd: packageFolder, stdio: 'pipe' })
  const executable = execFileSync(sharedPath('tools', 'electron-for-tests'), { encoding: 'utf8' }).trim()
  const xvfb = spawn('Xvfb', ['-displayfd', '3', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp', '-noreset'], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  })
  onTestFinished(() => void xvfb.kill())
  const [display] = await once(xvfb.stdio[3] as Readable, 'data')
  return { DISPLAY: `:${String(display).trim()}`, PERSONA_LAB_ELECTRON: executable, PERSONA_LAB_NODE: process.execPath }
}

/** A lab in real Electron, closed when the test ends. */
export async function openInElectron(lab: string, environment?: Record<string, string>) {
  const env = environment ?? (await electronEnvironment())
  const app = await _electron.launch({
    executablePath: env.PERSONA_LAB_ELECTRON,
    args: [packageFolder, `--lab=${lab}`, '--page=/runs', '--no-sandbox', '--disable-gpu'],
    env: { ...process.env, PERSONA_LAB_BACKEND: 'wasm', ...env },
  })
  const child = app.process()
  const closed = once(child, 'exit')
  // Chromium's helpers outlive the main process by a moment, write into the lab, and hold its output until they end.
  const helpersEnded = once(child, 'close')
  onTestFinished(async () => {
    child.kill()
    await helpersEnded
  })
  const page = await app.firstWindow()
  page.setDefaultTimeout(60_000)
  const problems = watchProblems(page)
  const enginePid = () => Number(execFileSync('pgrep', ['-P', String(child.pid), '-f', 'engine.process']))
  // Use this instead of `app.evaluate`, whose way to the module needs a newer Node than Electron 25 has.
  const electron = await app.evaluateHandle(() => process.mainModule!.require('electron') as typeof Electron)
  return { app, electron, page, problems, closed, helpersEnded, enginePid }
}
