import { randomFor, type Random } from '../foundation/random.ts'
import type { ModuleEntry } from '../foundation/modules/entry.ts'
import type { LoadedModule } from '../foundation/modules/load.ts'
import type { Judge } from '../methods/types.ts'
import type { Metric } from '../metrics/types.ts'
import type { Gateway } from '../models/types.ts'
import { modelJudge, type ModelJudgeSettings } from './model.ts'
import { moduleJudge } from './module.ts'
import { noisyJudge } from './noisy.ts'
import { rougeJudge } from './rouge.ts'

/** What the judge of one query's duels is given. It stands for the user, so it may know the reference. */
export interface JudgeContext {
  /** Derive each random stream from these two and the round. */
  stream: string
  query: number
  /** Against the reference. */
  rougeL(response: string): number
  /** Present for a judge that uses a model. */
  model?: { gateway: Gateway; settings: ModelJudgeSettings }
  /** Present for a judge that is a module. */
  own?: Parameters<typeof moduleJudge>[1]
}

export interface DuelJudgeDefinition {
  /** How reports name it. */
  title: string
  usesModel: boolean
  /** What its verdicts rest on, so that reports can mark the metrics which reward the same. */
  signal?: Metric['rewardedBy']
  create(context: JudgeContext): Judge
}

/** By the name that a spec gives as `feedback.judge`. */
export const duelJudges = {
  rouge: {
    title: 'ROUGE-L against the reference',
    usesModel: false,
    signal: 'rouge',
    create: ({ rougeL, stream, query }) => rougeJudge(rougeL, (round) => randomFor(stream, 'tie', query, round)),
  },
  model: {
    title: 'a model judge',
    usesModel: true,
    signal: 'model',
    create: ({ model }) => modelJudge(model!.gateway, model!.settings),
  },
} satisfies Record<string, DuelJudgeDefinition>

export type DuelJudgeName = keyof typeof duelJudges

export function usesModel(judge: DuelJudgeName | ModuleEntry | LoadedModule): boolean {
  return typeof judge === 'string' && duelJudges[judge].usesModel
}

/** The judge, with a share `flip` of its verdicts reversed. */
export function createJudge(
  { judge, flip }: { judge: DuelJudgeName | LoadedModule; flip: number },
  context: JudgeContext,
): Judge {
  const exact = typeof judge === 'string' ? duelJudges[judge].create(context) : moduleJudge(judge, context.own!)
  return flip === 0 ? exact : noisyJudge(exact, flip, (round) => flipCoin(context, round))
}

/** A verdict that names a winner is reversed if this coin's first toss is below `flip`. */
export function flipCoin({ stream, query }: Pick<JudgeContext, 'stream' | 'query'>, round: number): Random {
  return randomFor(stream, 'flip', query, round)
}
