import { fork, type ChildProcess, type Serializable } from 'node:child_process'
import { once } from 'node:events'
import { computeEnvironment } from '../methods/backend/index.ts'
import { InputError, Interruption, messageOf } from '../foundation/errors.ts'
import { processScript } from '../foundation/locations.ts'

type Reply<Result> = { result: Result } | { error: string; name: string }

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

/** Sends one job and waits for its result. */
export function ask<Result>(child: ChildProcess, job: Serializable): Promise<Result> {
  const { promise, resolve, reject } = Promise.withResolvers<Result>()
  const onMessage = (reply: Reply<Result>): void => {
    if ('result' in reply) resolve(reply.result)
    else reject(new ({ InputError, Interruption }[reply.name] ?? Error)(reply.error))
  }
  const onExit = (code: number | null, signal: string | null): void =>
    reject(new Interruption(`A computing process ended unexpectedly (${signal ?? `exit status ${code}`}).`))
  child.on('message', onMessage).on('exit', onExit).on('error', reject).send(job)
  return promise.finally(() => child.off('message', onMessage).off('exit', onExit).off('error', reject))
}

export async function exitOf(child: ChildProcess): Promise<void> {
  if (child.exitCode === null && child.signalCode === null) await once(child, 'exit')
}

/** Sending fails only if the parent has gone, and then `disconnect` follows. */
export function tellParent<Message extends object>(message: Message): void {
  process.send!(message, () => undefined)
}

/** The child's side of `ask`. */
export function answerJobs<Job, Result>(work: (job: Job) => Promise<Result>): void {
  // Ctrl-C reaches the whole process group. The parent decides what it means.
  process.on('SIGINT', () => undefined)
  process.on('disconnect', () => process.exit())
  process.on('message', (job: Job) => {
    work(job).then(
      (result) => tellParent<Reply<Result>>({ result }),
      (error: unknown) => {
        if (process.env.PERSONA_LAB_DEBUG) console.error(error)
        tellParent<Reply<Result>>({ error: messageOf(error), name: error instanceof Error ? error.name : 'Error' })
      },
    )
  })
}
