import { answerJobs } from '../../../runs/child.ts'
import type { BankJob, BankResult, BankUser } from './bank-workers.ts'
import { cachedScorer, rougeFeedback, withNoise, type Scorer } from './feedback.ts'
import { startPlayer, streamOf } from './player.ts'

let current: BankUser & { scorers: Scorer[] }

async function playTrial({ trial, user }: BankJob): Promise<BankResult> {
  if (user)
    current = {
      ...user,
      scorers: user.subject.queries.map(({ reference }) => cachedScorer(reference!, user.tokenizer)),
    }
  const { subject, responses, scorers } = current
  const stream = streamOf(subject, trial)
  const player = await startPlayer(subject, trial)
  const records: BankResult['records'] = []
  for (const query of subject.queries.keys()) {
    const judge = withNoise(rougeFeedback(scorers[query], stream, query), trial.feedback.flip, stream, query)
    const played = await player.play(query, { judge, read: async (persona) => responses[query][persona] })
    records.push({ ...played, rounds: played.rounds.map((round) => ({ ...round, judgeMilliseconds: 0 })) })
  }
  return { records, ranOn: player.ranOn }
}

answerJobs(playTrial)
