// Builds out/ unless it is newer than every source. Keeps stdout for the command.
import { spawnSync } from 'node:child_process'
import { readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import path from 'node:path'

const stamp = 'out/.built'
const sources = ['src-main', 'src-preload', 'src-renderer', 'resources/icons']
  .flatMap((folder) => [folder, ...readdirSync(folder, { recursive: true }).map((file) => path.join(folder, file))])
  .concat('electron.vite.config.ts', 'package.json', 'package-lock.json')
const builtAt = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? -1

if (sources.some((file) => statSync(file).mtimeMs > builtAt)) {
  console.error('Building…')
  const startedAt = new Date()
  rmSync(stamp, { force: true })
  const { status } = spawnSync(
    process.execPath,
    ['node_modules/electron-vite/bin/electron-vite.js', 'build', '--logLevel', 'error'],
    { stdio: ['ignore', 2, 2], env: { ...process.env, NODE_ENV: 'production' } },
  )
  if (status !== 0) process.exit(1)
  writeFileSync(stamp, '')
  utimesSync(stamp, startedAt, startedAt)
}
