import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { packageFolder } from '../../src-main/foundation/locations.ts'

/** Builds the page into a private folder for `serve` to use. As vitest's global set-up, it runs once per test run. */
export default function buildRenderer() {
  if (process.env.PERSONA_LAB_RENDERER) return
  const folder = mkdtempSync(path.join(tmpdir(), 'persona-lab-renderer-'))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
  const vite = path.join(packageFolder, 'node_modules', 'vite', 'bin', 'vite.js')
  execFileSync(process.execPath, [vite, 'build', 'src-renderer', '--outDir', folder, '--emptyOutDir', '-l', 'error'], {
    cwd: packageFolder,
    env: { ...process.env, NODE_ENV: 'production' },
  })
  process.env.PERSONA_LAB_RENDERER = folder
}
