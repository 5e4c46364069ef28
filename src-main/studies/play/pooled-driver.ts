// A person's networks train outside the engine. Their process gets text through a pipe, no key, and no file to open.
import type { ChildProcess } from 'node:child_process'
import { perOwner } from '../../foundation/cache.ts'
import { startDriver, type Driver, type DriverQuery, type MethodSetup } from '../../methods/driver.ts'
import { duelMethodNamed } from '../../methods/method-choice.ts'
import { ask, forkCompute } from '../../runs/child.ts'
import { processPool } from '../../runs/process-pool.ts'
import type { Lab } from '../../store/lab.ts'

export type DriverRequest = { start: MethodSetup[] } | { play: DriverQuery } | 'look ahead' | 'forget'

const poolOf = perOwner((lab: Lab) => {
  // An error may quote a prompt, so none is logged, even when debugging.
  const pool = processPool(Infinity, () => forkCompute('studies/play/driver.process', { PERSONA_LAB_DEBUG: '' }))
  lab.onClose(pool.stop)
  return pool
})

/** A driver that keeps its process until `done` resolves. Methods that train nothing need no process. */
export async function pooledDriver(lab: Lab, setups: MethodSetup[], done: Promise<void>): Promise<Driver> {
  if (!setups.some(({ choice }) => duelMethodNamed(choice.name)!.neural)) return startDriver(setups)
  const { promise, resolve, reject } = Promise.withResolvers<ChildProcess>()
  const hold = (child: ChildProcess): Promise<unknown> => {
    resolve(child)
    return done.then(() => ask(child, 'forget' satisfies DriverRequest))
  }
  poolOf(lab).use(hold, lab.closing).catch(reject)
  const child = await promise
  const send = <Result>(request: DriverRequest, host?: object): Promise<Result> => ask(child, request, host)
  return {
    ranOn: await send({ start: setups }),
    play: (query, host) => send({ play: query }, host),
    lookAhead: (host) => send('look ahead', host),
  }
}
