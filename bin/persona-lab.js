#!/usr/bin/env node
// Plain JavaScript that Node 20 can run. It hands over to a newer Node where it must: SQLite's addon crashes on 20.
import { fork } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'

const require = createRequire(import.meta.url)
const [major, minor] = process.versions.node.split('.').map(Number)
const newerNode = major < 24 && !process.send ? findPackagedNode() : undefined

if (newerNode) handOver(newerNode)
else if (major > 22 || (major === 22 && minor >= 14)) runHere()
else {
  console.error(
    `Persona Lab needs Node 22.14 or later. This is ${process.version}, and the optional "node" package is missing.\n` +
      'Install a newer Node, or install Persona Lab again with optional packages and install scripts allowed.',
  )
  process.exitCode = 1
}

function findPackagedNode() {
  const executable = process.platform === 'win32' ? 'node.exe' : 'node'
  return require.resolve
    .paths('persona-lab')
    .map((modules) => path.join(modules, 'node', 'bin', executable))
    .find((file) => existsSync(file))
}

function handOver(execPath) {
  const child = fork(import.meta.filename, process.argv.slice(2), { execPath })
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP']
  for (const signal of signals) process.on(signal, () => child.kill(signal))
  child.on('exit', (status, signal) => {
    for (const each of signals) process.removeAllListeners(each)
    if (signal) process.kill(process.pid, signal)
    else process.exitCode = status
  })
}

function runHere() {
  if (process.channel) {
    // The launcher was killed outright, so this process ends in the same way.
    process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
    process.channel.unref()
  }
  require('../out/main/cli.process.cjs')
}
