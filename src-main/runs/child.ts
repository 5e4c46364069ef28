import { fork, type ChildProcess, type Serializable } from 'node:child_process'
import { once } from 'node:events'
import { computeEnvironment } from '../methods/backend/index.ts'
import { InputError, Interruption, messageOf } from '../foundation/errors.ts'
import { FieldError, type FieldProblem } from '../foundation/field-errors.ts'
import { processScript } from '../foundation/locations.ts'

/** What a promise came to, in a form that can pass between processes. */
type Settled<Result> = { result: Result } | { error: string; name: string; fields?: FieldProblem[] }

/** A request names the callbacks that the child may call while it works on it. Both kinds of call have a number. */
type ToChild = { id: number; request: unknown; callbacks: string[] } | { call: number; settled: Settled<unknown> }
type FromChild = { id: number } & ({ settled: Settled<unknown> } | { call: number; callback: string; args: unknown[] })

let lastNumber = 0

async function settle<Result>(act: () => Result): Promise<Settled<Awaited<Result>>> {
  try {
    return { result: await act() }
  } catch (error) {
    const fields = error instanceof FieldError ? error.fields : undefined
    return { error: messageOf(error), name: error instanceof Error ? error.name : 'Error', fields }
  }
}

/** The result, or else throws an error of the same kind as the other process did. */
function resultOf<Result>(settled: Settled<Result>): Result {
  if ('result' in settled) return settled.result
  if (settled.fields) throw new FieldError(settled.fields, settled.error)
  throw new ({ InputError, Interruption }[settled.name] ?? Error)(settled.error)
}

/** A process that may load TensorFlow. It ends when this one does, however that ends. */
export function forkCompute(source: `${string}.process`, env: Record<string, string> = {}): ChildProcess {
  return fork(processScript(source), {
    env: { ...process.env, ...computeEnvironment(), ...env },
    execArgv: [],
    serialization: 'advanced',
    // Standard output belongs to the command's JSON document.
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  })
}

/** Sends one request and waits for its result. The `callbacks` take and give plain data. */
export function ask<Result>(child: ChildProcess, request: Serializable, callbacks: object = {}): Promise<Result> {
  const id = ++lastNumber
  // The library calls this under Node 20 too, which has no Promise.withResolvers.
  let resolve!: (settled: Settled<Result>) => void
  let reject!: (error: Error) => void
  const promise = new Promise<Settled<Result>>((...settlers) => ([resolve, reject] = settlers))
  // Sending fails only if the child has gone.
  const send = (message: ToChild): boolean =>
    child.send(message, (error) => error && onExit(child.exitCode, child.signalCode))
  async function onMessage(message: FromChild): Promise<void> {
    if (message.id !== id) return
    if ('settled' in message) return resolve(message.settled as Settled<Result>)
    const { call, callback, args } = message
    send({ call, settled: await settle(() => Reflect.get(callbacks, callback)(...args)) })
  }
  const onExit = (code: number | null, signal: string | null): void =>
    reject(new Interruption(`A computing process ended unexpectedly (${signal ?? `exit status ${code}`}).`))
  child.on('message', onMessage).on('exit', onExit).on('error', reject)
  send({ id, request, callbacks: Object.keys(callbacks) })
  return promise.then(resultOf).finally(() => child.off('message', onMessage).off('exit', onExit).off('error', reject))
}

export async function exitOf(child: ChildProcess): Promise<void> {
  if (child.exitCode === null && child.signalCode === null) await once(child, 'exit')
}

/** Sending fails only if the parent has gone, and then `disconnect` follows. */
export function tellParent<Message extends object>(message: Message): void {
  process.send!(message, () => undefined)
}

/** The child's side of `ask`. Every callback gives a promise here. */
export function answerJobs<Request, Result, Callbacks>(
  work: (request: Request, callbacks: Callbacks) => Promise<Result>,
): void {
  const waiting = new Map<number, (settled: Settled<unknown>) => void>()
  async function callParent(id: number, callback: string, args: unknown[]): Promise<unknown> {
    const call = ++lastNumber
    tellParent<FromChild>({ id, call, callback, args })
    const settled = await new Promise<Settled<unknown>>((resolve) => waiting.set(call, resolve))
    waiting.delete(call)
    return resultOf(settled)
  }

  // Ctrl-C reaches the whole process group. The parent decides what it means.
  process.on('SIGINT', () => undefined)
  process.on('disconnect', () => process.exit())
  process.on('message', async (message: ToChild) => {
    if ('call' in message) return waiting.get(message.call)!(message.settled)
    const { id, request, callbacks } = message
    const stubs = callbacks.map((name) => [name, (...args: unknown[]) => callParent(id, name, args)])
    const working = work(request as Request, Object.fromEntries(stubs))
    if (process.env.PERSONA_LAB_DEBUG) working.catch(console.error)
    tellParent<FromChild>({ id, settled: await settle(() => working) })
  })
}
