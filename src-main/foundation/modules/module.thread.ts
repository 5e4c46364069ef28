// Runs one user's module, where an endless loop or an exit can be stopped without harm to the run.
import { parentPort, workerData } from 'node:worker_threads'
import { answerCalls } from './answer.ts'
import { importModule } from './import.ts'
import type { FromThread, ThreadData } from './messages.ts'

const send = (message: FromThread): void => parentPort!.postMessage(message)
const imported = importModule(workerData as ThreadData, (changed) => send({ changed }))
parentPort!.on('message', answerCalls(imported, send))
