// The two places where a module can run.
import { Worker } from 'node:worker_threads'
import { messageOf } from '../errors.ts'
import { processScript } from '../locations.ts'
import { answerCalls } from './answer.ts'
import { importModule, type Imported } from './import.ts'
import type { FromThread, ThreadData, ToThread } from './messages.ts'

/** `onEnd` is told what the module did, such as "exited with status 1". */
export type OpenChannel = (
  data: ThreadData,
  onMessage: (message: FromThread) => void,
  onEnd: (what: string) => void,
) => { post(message: ToThread): void; close(hung: boolean): void }

export const inThread: OpenChannel = (data, onMessage, onEnd) => {
  const worker = new Worker(processScript('foundation/modules/module.thread'), { workerData: data, execArgv: [] })
  worker.on('message', onMessage)
  worker.on('error', (error) => onEnd(`crashed: ${messageOf(error)}`))
  worker.on('exit', (status) => onEnd(`exited with status ${status}`))
  worker.unref()
  return {
    post: (message) => worker.postMessage(message),
    close(hung) {
      // A thread that waits in native code, as for another program, cannot be stopped, and Node would wait for it at exit.
      const leave = (): unknown => process.kill(process.pid, 'SIGKILL')
      if (hung) process.once('exit', leave)
      void worker.terminate().then(() => process.off('exit', leave))
      worker.unref()
    },
  }
}

const imported = new Map<string, Imported>()

/** Spares the two thread switches of each call. An endless loop or an exit takes this whole process with it. */
export const inThisProcess: OpenChannel = (data, onMessage) => {
  if (!imported.has(data.file)) imported.set(data.file, importModule(data))
  const take = answerCalls(imported.get(data.file)!, (message) => onMessage(structuredClone(message)))
  return { post: (message) => take(structuredClone(message)), close: () => undefined }
}
