// The library's link to its process, which has a Node that SQLite runs on, and keeps all work off the caller's thread.
import { fork } from 'node:child_process'
import { findNode } from '../../bin/find-node.js'
import { Interruption } from '../foundation/errors.ts'
import { processScript } from '../foundation/locations.ts'
import { ask, exitOf } from '../runs/child.ts'
import type { LibraryRequest } from './library.process.ts'
import type { Caller, Service } from './service.ts'

export interface Connection {
  call<Name extends keyof Service>(
    name: Name,
    input: Parameters<Service[Name]>[0],
    caller?: Partial<Caller>,
  ): Promise<Awaited<ReturnType<Service[Name]>>>
  isOpen(): boolean
  close(): Promise<void>
}

export async function connect(folder: string): Promise<Connection> {
  const child = fork(processScript('library/library.process'), {
    execPath: findNode(),
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  })
  const pending = new Set<Promise<unknown>>()
  let closed: Promise<void> | undefined
  // Each request listens for its answer, and a caller may have any number under way.
  child.setMaxListeners(0)

  /** An idle lab does not keep its caller's process alive, and ends with it. */
  function holdWhileBusy(): void {
    const hold = pending.size > 0 || closed ? 'ref' : 'unref'
    child[hold]()
    child.channel?.[hold]()
  }
  function send<Result>(request: LibraryRequest, caller?: object): Promise<Result> {
    const answer = ask<Result>(child, request, caller)
    pending.add(answer)
    holdWhileBusy()
    return answer.finally(() => (pending.delete(answer), holdWhileBusy()))
  }
  async function end(): Promise<void> {
    await Promise.allSettled(pending)
    child.ref()
    if (child.connected) child.disconnect()
    await exitOf(child)
  }

  try {
    await send({ name: 'open', input: folder })
  } catch (error) {
    await end()
    throw error
  }
  return {
    async call(name, input, caller) {
      if (closed) throw new Interruption('The lab was closed.')
      return send<never>({ name, input }, caller)
    },
    isOpen: () => !closed && child.connected,
    close: () => (closed ??= child.connected ? send<void>({ name: 'close', input: null }).finally(end) : end()),
  }
}
