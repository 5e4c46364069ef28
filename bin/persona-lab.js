#!/usr/bin/env node
// Plain JavaScript that Node 20 can run.
import { fork } from 'node:child_process'
import { createRequire } from 'node:module'
import { findNode } from './find-node.js'

const require = createRequire(import.meta.url)
const node = process.send ? process.execPath : findNodeOrExit()

if (node === process.execPath) runHere()
else handOver(node)

function findNodeOrExit() {
  try {
    return findNode()
  } catch (error) {
    console.error(error.message)
    process.exit(1)
  }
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
