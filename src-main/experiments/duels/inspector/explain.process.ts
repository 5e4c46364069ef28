import { answerJobs } from '../../../runs/child.ts'
import { openLab, type Lab } from '../../../store/lab.ts'
import type { ExplainRequest } from './explain.ts'
import { replayedStates } from './replay.ts'

let lab: Lab | undefined

answerJobs(async ({ folder, sharedCopy, trialId, query }: ExplainRequest) => {
  lab ??= openLab(folder, sharedCopy)
  return replayedStates(lab.db, trialId, query)
})
