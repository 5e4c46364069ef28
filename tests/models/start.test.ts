import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ownOllama, ownOllamaEnvironment } from '../../src-main/models/ollama/local.ts'
import { findOllama } from '../../src-main/models/ollama/program.ts'
import { startOllama } from '../../src-main/models/ollama/start.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'

test('the Ollama on PATH is started on loopback with cloud and prompt logs off, and its last words are reported', async () => {
  const folder = scratchFolder()
  const script =
    '#!/bin/sh\necho "$1 $OLLAMA_HOST cloud=$OLLAMA_NO_CLOUD logs=$OLLAMA_DEBUG$OLLAMA_DEBUG_LOG_REQUESTS." >&2\nexit 1\n'
  writeFileSync(path.join(folder, 'ollama'), script, { mode: 0o755 })
  const env = {
    PATH: folder,
    OLLAMA_MODELS: folder,
    OLLAMA_HOST: '0.0.0.0',
    OLLAMA_DEBUG: '2',
    OLLAMA_DEBUG_LOG_REQUESTS: '1',
  }
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
  await expect(startOllama(findOllama()!)).rejects.toThrow(
    /did not start: serve http:\/\/127\.0\.0\.1:\d+ cloud=1 logs=\.$/,
  )
})

test('a child process is pointed at the lab’s own Ollama only while that runs, and asking starts none', async () => {
  const folder = scratchFolder()
  const serve = `require('http').createServer((_, reply) => reply.end('{"version":"1"}')).listen(new URL(process.env.OLLAMA_HOST).port, '127.0.0.1')`
  writeFileSync(path.join(folder, 'ollama'), `#!${process.execPath}\n${serve}\n`, { mode: 0o755 })
  for (const name of ['PATH', 'OLLAMA_MODELS']) vi.stubEnv(name, folder)
  onTestFinished(() => void vi.unstubAllEnvs())
  const lab = scratchLab()
  expect(await ownOllamaEnvironment(lab)).toEqual({})
  const server = (await ownOllama(lab))!
  expect(await ownOllamaEnvironment(lab)).toEqual({ OLLAMA_HOST: server.url, OLLAMA_NUM_PARALLEL: '2' })
  await server.stop()
  expect(await ownOllamaEnvironment(lab)).toEqual({})
})
