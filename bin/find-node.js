// Plain JavaScript that Node 20 can run. The command and the library hand over to a newer Node where they must,
// because SQLite's addon crashes on 20.
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'

export function findNode() {
  const [major, minor] = process.versions.node.split('.').map(Number)
  const packaged = major < 24 ? findPackagedNode() : undefined
  if (packaged) return packaged
  if (major > 22 || (major === 22 && minor >= 15)) return process.execPath
  throw new Error(
    `Persona Lab needs Node 22.15 or later. This is ${process.version}, and the optional "node" package is missing.\n` +
      'Install a newer Node, or install Persona Lab again with optional packages and install scripts allowed.',
  )
}

function findPackagedNode() {
  const executable = process.platform === 'win32' ? 'node.exe' : 'node'
  return createRequire(import.meta.url)
    .resolve.paths('persona-lab')
    .map((modules) => path.join(modules, 'node', 'bin', executable))
    .find((file) => existsSync(file))
}
