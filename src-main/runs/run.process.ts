import { storeFault } from '../store/faults.ts'
import { openLab } from '../store/lab.ts'
import { answerJobs } from './child.ts'
import { attemptRun, type Attempt } from './attempt.ts'

const stop = new AbortController()
process.on('SIGTERM', () => stop.abort('pause'))

answerJobs(async ({ folder, runId }: { folder: string; runId: string }): Promise<Attempt> => {
  const lab = openLab(folder)
  try {
    return await attemptRun(lab, runId, stop.signal)
  } catch (error) {
    throw storeFault(error, lab.file) ?? error
  } finally {
    await lab.close()
  }
})
