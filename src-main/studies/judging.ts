import type { Work } from '../foundation/progress.ts'
import { prompt } from '../foundation/prompts.ts'
import { modelJudge } from '../judges/model.ts'
import { openGateway } from '../models/gateway.ts'
import { pinOf } from '../models/locate.ts'
import type { PinnedModel } from '../models/types.ts'
import type { Lab } from '../store/lab.ts'
import { saveJudgement } from '../store/person.ts'
import { listParticipants, saveVersionModels, type Participant } from '../store/studies.ts'
import { historyOf, sampleOf } from './play/writing.ts'
import { openVault, type MasterKey } from './privacy/vaults.ts'
import { getVersion } from './registry.ts'
import { recordOf } from './results/records.ts'

export const sides = { first: 'left', second: 'right', tie: 'tie', none: 'failed' } as const

/** Asks the model judge about each pair that a finished participant answered, unless it has given a verdict already. */
export async function judgeStudy(
  lab: Lab,
  masterKey: MasterKey,
  study: string,
  { progress, signal }: Work,
): Promise<void> {
  const finished = listParticipants(lab.db, study).filter((participant) => participant.finished)
  for (const [index, participant] of finished.entries()) {
    const report = (share: number): void =>
      progress({ stage: 'Asking the model judge', done: index + share, total: finished.length })
    await judgeParticipant(lab, masterKey, participant, report, signal)
  }
}

/** The judge sees the person's writing, the request and the replies, and none of their choices. Its calls go in their vault. */
async function judgeParticipant(
  lab: Lab,
  masterKey: MasterKey,
  participant: Participant,
  report: (share: number) => void,
  signal: AbortSignal,
): Promise<void> {
  const { design } = getVersion(lab, participant.study, participant.version)
  const [model, judging] = [design.models.judge, design.judging]
  const db = openVault(masterKey, participant.code)
  try {
    const { writing, pairs } = recordOf(db, participant)
    const sample = sampleOf(historyOf(writing)).map(({ output }) => output)
    const person = writing
      ? prompt('studies/known-by-writing', { writing: sample.join('\n\n') })
      : prompt('studies/unknown')
    const open = pairs.filter(
      ({ choice, judged }) => choice !== null && choice !== 'skip' && (judged ?? 'failed') === 'failed',
    )
    if (open.length === 0) return
    const pinned = await pinJudge(lab, participant, signal)
    const gateway = openGateway(lab, { db, signal, pinned, retryBefore: new Date().toISOString() })
    for (const [index, pair] of open.entries()) {
      report(index / open.length)
      const evidence = { profile: person, input: pair.request }
      const judge = modelJudge(gateway, {
        owner: participant.code,
        model,
        purpose: 'judge',
        judging,
        evidence,
        bothOrders: true,
      })
      const { choice } = await judge.compare({
        round: pair.round,
        first: pair.left!,
        second: pair.right!,
      })
      saveJudgement(db, pair, sides[choice])
    }
  } finally {
    db.close()
  }
}

/** A frozen version takes the judge's digest at its first use, so that its agreement is with one model. */
async function pinJudge(
  lab: Lab,
  { study, version }: Participant,
  signal: AbortSignal,
): Promise<Record<string, PinnedModel> | undefined> {
  const { design, models } = getVersion(lab, study, version)
  const { judge } = design.models
  if (models === null || judge in models) return models ?? undefined
  const pinned = { ...models, [judge]: pinOf(await openGateway(lab, { signal }).describe(judge)) }
  saveVersionModels(lab.db, study, version, pinned)
  return pinned
}
