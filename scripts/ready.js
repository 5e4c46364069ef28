// Installs the packages unless they are those of the lock file, then builds. Runs on Node 20, and leaves stdout alone.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'

const packagesOf = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {})
const installed = packagesOf('node_modules/.package-lock.json')
const complete = Object.entries(packagesOf('package-lock.json')).every(
  ([place, { version, optional, devOptional }]) =>
    place === '' || optional || devOptional || installed[place]?.version === version,
)

if (!complete) {
  console.error('Installing packages…')
  const command = 'npm install --no-save --include=dev --no-audit --no-fund --loglevel=error'
  if (spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status !== 0) process.exit(1)
}
await import('./build.js')
