import { mean, spearman } from '../../statistics/inference.ts'
import type { Estimate } from '../../figures/types.ts'
import { agreementWith, biasesOf, calibrationOf, shareOf } from '../../judges/check.ts'
import { naShares } from '../likebench/judge/labelled-pairs.ts'
import type { Database } from '../../store/database.ts'
import { readItemResults } from '../../store/judged-items.ts'
import type { Run } from '../../store/runs.ts'
import { itemResult, type ItemResult } from './play.ts'
import { judgesSpec } from './spec.ts'

/** One judge on one file. A figure is null where the file has no item that it applies to. */
export interface SetScores {
  file: string
  /** Those judged so far, failed ones included. */
  items: number
  failed: number
  accuracy: Estimate | null
  spearman: number | null
  /** How often it picks the response that is shown first. */
  positionBias: Estimate | null
  /** How often it picks the longer text, and how often the labels do. */
  lengthBias: Estimate | null
  longerIsBetter: number | null
  confidence: number | null
  calibrationError: number | null
  naDue: Estimate | null
  naUndue: Estimate | null
  secondsPerItem: number | null
}

export interface JudgeResults {
  model: string
  sets: { file: string; results: Map<number, ItemResult> }[]
}

export function loadJudged(db: Database, run: Run): JudgeResults[] {
  return judgesSpec.parse(run.spec).judges.map((judge) => ({
    model: judge,
    sets: run.manifest.data.map(({ name }, file) => {
      const stored = readItemResults(db, { runId: run.id, judge, file })
      return { file: name, results: new Map([...stored].map(([item, result]) => [item, itemResult.parse(result)])) }
    }),
  }))
}

export function hasFailed({ pair, dialogue }: ItemResult): boolean {
  return (pair ? pair.verdict : dialogue?.score) === null
}

export function scoresOf({ file, results }: JudgeResults['sets'][number]): SetScores {
  const all = [...results.values()]
  const judged = all.filter((result) => !hasFailed(result))
  const pairs = judged.flatMap(({ pair }) => pair ?? [])
  const dialogues = judged.flatMap(({ dialogue }) => dialogue ?? [])
  const known = (estimate: Estimate): Estimate | null => (estimate.n > 0 ? estimate : null)
  const { first, longer } = biasesOf(pairs)
  const { naDue, naUndue } = naShares(judged.flatMap(({ na }) => na ?? []))
  const unequal = pairs.filter(({ lengths }) => lengths[0] !== lengths[1])
  return {
    file,
    items: all.length,
    failed: all.length - judged.length,
    accuracy: known(agreementWith(pairs, ({ better }) => 0.5 - better)),
    spearman: spearman(
      dialogues.map(({ score }) => score!),
      dialogues.map(({ rating }) => rating),
    ),
    positionBias: known(first),
    lengthBias: known(longer),
    longerIsBetter: shareOf(unequal.map(({ lengths, better }) => Number(lengths[better] > lengths[1 - better]))).mean,
    ...calibrationOf(pairs),
    naDue: known(naDue),
    naUndue: known(naUndue),
    secondsPerItem: mean(judged.map(({ milliseconds }) => milliseconds / 1000)),
  }
}
