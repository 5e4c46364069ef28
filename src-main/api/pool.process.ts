import { on } from 'node:events'
import type { Progress } from '../foundation/progress.ts'
import { borrowOllama, type LentOllama } from '../models/ollama/local.ts'
import { answerJobs, resultOf, tellParent, type Settled } from '../runs/child.ts'
import type { Task, TaskNote, TaskRequest } from '../runs/tasks.ts'
import { storeFault } from '../store/faults.ts'
import { openLab, type Lab } from '../store/lab.ts'
import { dataTasks } from './data.ts'
import { reportTasks } from './reports.ts'
import { runTasks } from './run-tasks.ts'

const tasks: Task[] = [dataTasks, reportTasks, runTasks].flatMap(Object.values)
const tell = tellParent<TaskNote>
const progressMilliseconds = 100

// A process whose task was cancelled is not used again.
const stop = new AbortController()
process.on('SIGTERM', () => stop.abort())

let lab: Lab | undefined
let toldAt = 0

function progress(now: Progress): void {
  if (performance.now() - toldAt < progressMilliseconds) return
  toldAt = performance.now()
  tell({ progress: now })
}

async function askForOllama(): Promise<LentOllama | undefined> {
  tell({ needs: 'ollama' })
  for await (const [{ ollama }] of on(process, 'message'))
    if (ollama) return resultOf(ollama as Settled<LentOllama | undefined>)
}

answerJobs(async ({ folder, sharedCopy, title, input }: TaskRequest) => {
  lab ??= openLab(folder, sharedCopy)
  borrowOllama(lab, askForOllama)
  try {
    return await tasks.find((task) => task.title === title)!.run(lab, input as never, { progress, signal: stop.signal })
  } catch (error) {
    throw storeFault(error, lab.file) ?? error
  }
})
