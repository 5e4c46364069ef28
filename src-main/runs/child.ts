import { fork, type ChildProcess, type Serializable } from 'node:child_process'
import { once } from 'node:events'
import { computeEnvironment } from '../methods/backend/index.ts'
import { InputError, Interruption, messageOf } from '../foundation/errors.ts'
import { FieldError, type FieldProblem } from '../foundation/field-errors.ts'
import { processScript } from '../foundation/locations.ts'

/** What a promise came to, in a form that can pass between processes. */
export type Settled<Result> = { result: Result } | { error: string; name: string; fields?: FieldProblem[] }

export async function settle<Result>(promise: Promise<Result>): Promise<Settled<Result>> {
  try {
    return { result: await promise }
  } catch (error) {
    const fields = error instanceof FieldError ? error.fields : undefined
    return { error: messageOf(error), name: error instanceof Error ? error.name : 'Error', fields }
  }
}

/** The result, or else throws an error of the same kind as the other process did. */
export function resultOf<Result>(settled: Settled<Result>): Result {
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

/** Sends one request and waits for its result. Whatever else the child says meanwhile goes to `onNote`. */
export function ask<Result, Note extends object = never>(
  child: ChildProcess,
  request: Serializable,
  onNote?: (note: Note) => void,
): Promise<Result> {
  const { promise, resolve, reject } = Promise.withResolvers<Settled<Result>>()
  const onMessage = (message: { settled: Settled<Result> } | Note): void =>
    'settled' in message ? resolve(message.settled) : onNote?.(message)
  const onExit = (code: number | null, signal: string | null): void =>
    reject(new Interruption(`A computing process ended unexpectedly (${signal ?? `exit status ${code}`}).`))
  child.on('message', onMessage).on('exit', onExit).on('error', reject).send({ request })
  return promise.then(resultOf).finally(() => child.off('message', onMessage).off('exit', onExit).off('error', reject))
}

export async function exitOf(child: ChildProcess): Promise<void> {
  if (child.exitCode === null && child.signalCode === null) await once(child, 'exit')
}

/** Sending fails only if the parent has gone, and then `disconnect` follows. */
export function tellParent<Message extends object>(message: Message): void {
  process.send!(message, () => undefined)
}

/** The child's side of `ask`. */
export function answerJobs<Request, Result>(work: (request: Request) => Promise<Result>): void {
  // Ctrl-C reaches the whole process group. The parent decides what it means.
  process.on('SIGINT', () => undefined)
  process.on('disconnect', () => process.exit())
  process.on('message', async ({ request }: { request?: Request }) => {
    if (request === undefined) return
    const working = work(request)
    if (process.env.PERSONA_LAB_DEBUG) working.catch(console.error)
    tellParent({ settled: await settle(working) })
  })
}
