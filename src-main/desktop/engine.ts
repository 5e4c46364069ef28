import { fork, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import type { RouteResult, Dispatch } from '../api/dispatch.ts'
import type { FromEngine, ToEngine } from '../api/engine.process.ts'
import { computeEnvironment } from '../methods/backend/index.ts'
import { processScript } from '../foundation/locations.ts'

export interface Engine {
  dispatch: Dispatch
  /** Lets runs pause and the lab close. */
  stop(): Promise<void>
}

interface EngineEvents {
  /** It crashed, and a new one has taken its place. */
  onRestart(ending: string): void
  /** It cannot start, or keeps crashing. */
  onFailure(message: string): void
}

const crashLimit = { count: 5, milliseconds: 30_000 }
const stopMilliseconds = 15_000

const interrupted: RouteResult = {
  ok: false,
  fault: { kind: 'interruption', message: 'The engine stopped before it answered. Try again.' },
}

/** Runs under the Node that launched the app or, in a packaged app, under Electron as Node. */
export function startEngine(lab: string, events: EngineEvents): Engine {
  const waiting = new Map<number, (answer: RouteResult) => void>()
  const crashes: number[] = []
  let lastId = 0
  let stopping = false
  let child = launch()

  function launch(): ChildProcess {
    let failure: string | null = 'The engine ended as it started.'
    const started = fork(processScript('api/engine.process'), [lab], {
      execPath: process.env.PERSONA_LAB_NODE ?? process.execPath,
      execArgv: [],
      env: { ...process.env, ...computeEnvironment(), ELECTRON_RUN_AS_NODE: '1' },
    })
    started.on('error', (error) => events.onFailure(error.message))
    started.on('message', (message: FromEngine) => {
      if (message.type === 'answer') settle(message.id, message.answer)
      else failure = message.type === 'refused' ? message.message : null
    })
    started.on('exit', (code, signal) => {
      for (const id of waiting.keys()) settle(id, interrupted)
      if (stopping) return
      const ending = signal ?? `exit status ${code}`
      crashes.push(Date.now())
      if (crashes.filter((at) => Date.now() - at < crashLimit.milliseconds).length >= crashLimit.count)
        failure = 'The engine keeps stopping.'
      if (failure) return events.onFailure(`${failure} (${ending})`)
      child = launch()
      events.onRestart(ending)
    })
    return started
  }

  function settle(id: number, answer: RouteResult): void {
    waiting.get(id)?.(answer)
    waiting.delete(id)
  }

  return {
    dispatch: (name, input, audience) =>
      new Promise((resolve) => {
        const call: ToEngine = { type: 'call', id: ++lastId, name, input, audience }
        waiting.set(call.id, resolve)
        child.send(call, (error) => error && settle(call.id, interrupted))
      }),
    async stop() {
      stopping = true
      if (!child.connected) return
      const ended = once(child, 'exit')
      child.disconnect()
      // Safe, because each reply and round is stored as it arrives.
      const impatience = setTimeout(() => child.kill('SIGKILL'), stopMilliseconds)
      await ended
      clearTimeout(impatience)
    },
  }
}
