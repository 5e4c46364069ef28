import type { Progress } from '../foundation/progress.ts'
import { borrowOllama } from '../models/ollama/local.ts'
import { answerJobs } from '../runs/child.ts'
import { allKinds } from '../runs/kinds.ts'
import type { Task, TaskCallbacks, TaskRequest } from '../runs/tasks.ts'
import { storeFault } from '../store/faults.ts'
import { openLab, type Lab } from '../store/lab.ts'
import { assistantTasks } from './assistant.ts'
import { dataTasks } from './data.ts'
import { reportTasks } from './reports.ts'
import { reviewTasks } from './reviews.ts'
import { runTasks } from './run-tasks.ts'

const tasks: Task[] = [
  assistantTasks,
  dataTasks,
  reportTasks,
  reviewTasks,
  runTasks,
  ...allKinds.map((kind) => kind.tasks ?? []),
].flatMap(Object.values)
const progressMilliseconds = 100

// A process whose task was cancelled is not used again.
const stop = new AbortController()
process.on('SIGTERM', () => stop.abort())

let lab: Lab | undefined

answerJobs(async ({ folder, sharedCopy, title, input }: TaskRequest, parent: TaskCallbacks) => {
  let told = { stage: '', at: 0 }
  function progress(now: Progress): void {
    if (now.stage === told.stage && performance.now() - told.at < progressMilliseconds) return
    told = { stage: now.stage, at: performance.now() }
    parent.progress(now)
  }
  lab ??= openLab(folder, sharedCopy)
  borrowOllama(lab, parent.ollama)
  try {
    return await tasks.find((task) => task.title === title)!.run(lab, input as never, { progress, signal: stop.signal })
  } catch (error) {
    throw storeFault(error, lab.file) ?? error
  }
})
