// How long the API keeps other callers waiting while the engine has heavy work in hand.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { processScript } from '../../src-main/foundation/locations.ts'
import { exitOf } from '../../src-main/runs/child.ts'
import { makeLargeLab } from './large-lab.ts'

const users = Number(process.env.PERSONA_LAB_BENCH_USERS ?? 4000)

export async function stalls(): Promise<Record<string, number>> {
  const folder = mkdtempSync(path.join(tmpdir(), 'persona-lab-'))
  const id = await makeLargeLab(folder, users)
  const engine = fork(processScript('api/engine.process'), [folder], { execArgv: [] })
  const waiting = new Map<number, (message: ReturnType<typeof JSON.parse>) => void>()
  engine.on('message', (message: { id: number }) => waiting.get(message.id)?.(message))
  async function call(name: string, input: object) {
    const { promise, resolve } = Promise.withResolvers<ReturnType<typeof JSON.parse>>()
    waiting.set(waiting.size, resolve)
    engine.send({ type: 'call', id: waiting.size - 1, name, input, audience: 'researcher' })
    const { answer } = await promise
    if (!answer.ok) throw new Error(answer.fault.message)
  }

  /** Every 10 ms of the job, one call reads the lab and another writes to it. The slowest pair is the stall. */
  async function measure(job: string, name: string, input: object) {
    const start = performance.now()
    let [seconds, stall] = [0, 0]
    const working = call(name, input).finally(() => (seconds = (performance.now() - start) / 1000))
    const probe = async () => {
      while (seconds === 0) {
        const asked = performance.now()
        await Promise.all([call('runs.list', {}), call('runs.rename', { id, name: `Renamed at ${asked}` })])
        stall = Math.max(stall, performance.now() - asked)
        await setTimeout(10)
      }
    }
    await Promise.all([working, probe()])
    return {
      [`${job}, s`]: seconds,
      [`${job}, longest stall, ms`]: stall,
      [`${job}, longest stall as a share of its time`]: stall / 1000 / seconds,
    }
  }

  try {
    await once(engine, 'message')
    const file = path.join(folder, 'run.plrun')
    return {
      users,
      ...(await measure('export', 'runs.export', { id, path: file })),
      ...(await measure('import', 'runs.import', { path: file })),
      // Nothing of the stored run is cached yet.
      ...(await measure('report', 'results.report', { run: id })),
    }
  } finally {
    engine.disconnect()
    await exitOf(engine)
    rmSync(folder, { recursive: true, force: true })
  }
}
