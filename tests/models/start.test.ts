import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { findOllama } from '../../src-main/models/ollama/program.ts'
import { startOllama } from '../../src-main/models/ollama/start.ts'
import { scratchFolder } from '../support/scratch.ts'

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
