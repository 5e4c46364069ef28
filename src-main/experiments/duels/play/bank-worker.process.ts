import { runModulesUnguarded } from '../../../foundation/modules/calls.ts'
import { createJudge } from '../../../judges/index.ts'
import { answerJobs } from '../../../runs/child.ts'
import type { BankCallbacks, BankJob, BankResult, BankUser } from './bank-workers.ts'
import { cachedScorer, type Scorer } from './scorer.ts'
import { startTrialDriver, streamOf } from './trial-driver.ts'

let current: BankUser & { scorers: Scorer[] }

async function playTrial({ trial, user }: BankJob, { onUnguarded, ...models }: BankCallbacks): Promise<BankResult> {
  runModulesUnguarded(onUnguarded !== undefined)
  await onUnguarded?.()
  if (user)
    current = {
      ...user,
      scorers: user.subject.queries.map(({ reference }) => cachedScorer(reference!, user.tokenizer)),
    }
  const { subject, responses, scorers } = current
  const stream = streamOf(subject, trial)
  const driver = await startTrialDriver(subject, trial, models)
  const records: BankResult['records'] = []
  for (const [query, { input, reference }] of subject.queries.entries()) {
    const rougeL = (text: string): number => scorers[query](text).rougeL.f
    const judge = createJudge(trial.feedback, { stream, query, rougeL, own: { input, reference: reference! } })
    const played = await driver.play(query, { judge, read: async (persona) => responses[query][persona] })
    records.push({ ...played, rounds: played.rounds.map((round) => ({ ...round, judgeMilliseconds: 0 })) })
  }
  driver.close()
  return { records, ranOn: driver.ranOn }
}

answerJobs(playTrial)
