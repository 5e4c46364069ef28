import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { finished } from 'node:stream/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { Interruption } from '../../foundation/errors.ts'
import { processScript } from '../../foundation/locations.ts'
import { describeFault, isConnectionRefused } from '../http.ts'
import { ollamaVersion } from './client.ts'
import type { OllamaProgram } from './program.ts'

export interface StartedOllama extends OllamaProgram {
  url: string
  isRunning(): boolean
  stop(): Promise<void>
}

const startMilliseconds = 120_000

/** What the environment says of an Ollama's slots. Ollama itself does not tell. */
export function declaredSlots(): number | undefined {
  return Number(process.env.OLLAMA_NUM_PARALLEL) || undefined
}

/** Two, so that a model which plays both user and assistant keeps both prompts. Each takes a whole window's memory. */
export function ownSlots(): number {
  return declaredSlots() ?? 2
}

/** On a free loopback port, with cloud models off. It stops when this process ends, however that happens. */
export async function startOllama(program: OllamaProgram): Promise<StartedOllama> {
  mkdirSync(program.modelsFolder, { recursive: true })
  const url = `http://127.0.0.1:${await freePort()}`
  const keeper = spawn(process.execPath, [processScript('models/ollama/keeper.process'), program.file, 'serve'], {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'pipe'],
    env: {
      OLLAMA_KEEP_ALIVE: '30m',
      ...process.env,
      ELECTRON_RUN_AS_NODE: '1',
      OLLAMA_HOST: url,
      OLLAMA_MODELS: program.modelsFolder,
      OLLAMA_NUM_PARALLEL: String(ownSlots()),
      OLLAMA_NO_CLOUD: '1',
      // These would put prompts into its log and into temporary files, beyond the reach of erasure.
      OLLAMA_DEBUG: undefined,
      OLLAMA_DEBUG_LOG_REQUESTS: undefined,
      // A starting server would otherwise delete the files of a download that another one has under way.
      OLLAMA_NOPRUNE: '1',
    },
  })
  let log = ''
  keeper.stderr.setEncoding('utf8').on('data', (text: string) => (log = (log + text).slice(-2000)))
  const exited = once(keeper, 'exit').then(() => killGroup(keeper.pid!))
  const isRunning = (): boolean => keeper.exitCode === null && keeper.signalCode === null
  const stop = async (): Promise<void> => {
    keeper.stdin.destroy()
    await exited
  }

  const signal = AbortSignal.timeout(startMilliseconds)
  for (;;) {
    try {
      await ollamaVersion({ url, signal })
      return { ...program, url, isRunning, stop }
    } catch (error) {
      if (!isRunning() || !isConnectionRefused(error)) {
        await stop()
        await finished(keeper.stderr)
        const lastWords = log.trim().split('\n').at(-1) || describeFault(error)
        throw new Interruption(`${program.file} did not start: ${lastWords}`)
      }
    }
    await sleep(50)
  }
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), 'close')
  return port
}

/** For a keeper that was killed before it could do this itself. */
function killGroup(leader: number): void {
  if (process.platform === 'win32') return
  try {
    process.kill(-leader, 'SIGKILL')
  } catch (error) {
    const isGone = ['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')
    if (!isGone) throw error
  }
}
