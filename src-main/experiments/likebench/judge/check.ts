import { deviation, sum } from 'd3'
import { mean } from '../../../statistics/inference.ts'
import type { Cell, Exhibit, Table } from '../../../figures/types.ts'
import { thinkingTokensOf } from '../../../models/thinking.ts'
import type { Gateway } from '../../../models/types.ts'
import { metricNames, metrics, type Metric } from '../cohort/types.ts'
import type { Scoring } from './types.ts'
import {
  exhibitOf,
  listedScores,
  naCasesOf,
  naShares,
  scoreAsText,
  scorePair,
  shippedPairs,
  shippedPairsOwner,
  verdictOn,
  type PairScorings,
  type RubricPair,
} from './labelled-pairs.ts'
import type { LikeBenchSpec } from '../spec.ts'

export interface JudgeCheck {
  table: Table
  warnings: string[]
}

interface CheckedPair {
  pair: RubricPair
  scorings: PairScorings
  /** Under `text`, one of the replies scored again with the rubrics in reverse order. Null where that failed. */
  again?: { side: number; scoring: Scoring | null }
}

export const judgeCheckDocument = 'likebench-judge-check'

export function checkPairs({ judgeCheckPairs }: LikeBenchSpec): RubricPair[] {
  return shippedPairs.slice(0, metrics.length * judgeCheckPairs)
}

/** Scores replies that plainly fit or violate a person's taste, with the run's own prompts and settings. */
export async function checkJudge(spec: LikeBenchSpec, gateway: Gateway, onPair?: () => void): Promise<JudgeCheck> {
  const judge = {
    ...spec,
    owner: shippedPairsOwner,
    model: spec.models.judge,
    temperature: spec.temperature.judge,
    thinkingTokens: thinkingTokensOf(spec.thinking, 'judge'),
  }
  const results: CheckedPair[] = []
  for (const pair of checkPairs(spec)) {
    results.push({ pair, scorings: await scorePair(gateway, judge, pair) })
    onPair?.()
  }
  // Last, since the reversed rubrics are another prefix.
  for (const [index, checked] of spec.judging === 'text' ? results.entries() : []) {
    const side = index % 2
    checked.again = { side, scoring: await scoreAsText(gateway, judge, checked.pair, side, metrics.toReversed()) }
  }
  return summarise(spec, results)
}

function measure(results: CheckedPair[], among: readonly Metric[]) {
  const own = results.filter(({ pair }) => among.includes(pair.metric))
  const targeted = own.map(({ pair, scorings }) => scorings.map((scoring) => scoring?.scores[pair.metric] ?? null))
  const verdicts = own.map(({ pair, scorings }, at) =>
    targeted[at].includes(null) ? null : verdictOn(pair, scorings).verdict,
  )
  const share = (flags: boolean[]): number | null => mean(flags.map(Number))
  const cases = results.flatMap(({ pair, scorings }) => naCasesOf(pair, scorings))
  const { naDue, naUndue } = naShares(cases.filter(({ metric }) => among.includes(metric)))
  return {
    pairs: own.length,
    right: share(verdicts.map((verdict) => verdict === 1)),
    tied: share(verdicts.map((verdict) => verdict === 0.5)),
    wrong: share(verdicts.map((verdict) => verdict === 0)),
    spread: deviation(targeted.flat().filter((score) => score !== null)) ?? null,
    naDue: naDue.mean,
    naUndue: naUndue.mean,
    agreement: share(
      results.flatMap(({ scorings, again }) => {
        const [first, second] = [again && scorings[again.side], again?.scoring]
        return first && second ? among.map((metric) => first.scores[metric] === second.scores[metric]) : []
      }),
    ),
    failed: sum(
      own,
      ({ scorings, again }) => [...scorings, again?.scoring].filter((scoring) => scoring === null).length,
    ),
  } satisfies Record<string, Cell>
}

function checkExhibit({ pair, scorings, again }: CheckedPair): Exhibit {
  const exhibit = exhibitOf(pair, scorings, ['The reply that fits', 'The reply that does not'])
  if (again)
    exhibit.judged[again.side].verdict +=
      `\nWith the rubrics reversed: ${again.scoring ? listedScores(again.scoring) : 'failed'}.`
  return exhibit
}

function summarise({ models: { judge: model }, judging }: LikeBenchSpec, results: CheckedPair[]): JudgeCheck {
  const isText = judging === 'text'
  const all = measure(results, metrics)
  const rows = metrics.map((metric) => {
    const { naDue, ...cells } = measure(results, [metric])
    const exhibits = results.filter(({ pair }) => pair.metric === metric).map(checkExhibit)
    return { cells: { metric: metricNames[metric], ...cells, ...(naDue === null ? {} : { naDue }) }, exhibits }
  })
  const percent = (share: number): string => `${Math.round(100 * share)}%`
  const warnings = [
    all.right !== null &&
      all.right < 0.75 &&
      `The judge ${model} ordered only ${percent(all.right)} of ${all.pairs} plain pairs rightly, so its scores say little about the assistants. Use a stronger judge.`,
    // Expected scores lie closer together than whole ones.
    all.spread !== null &&
      all.spread < (isText ? 0.5 : 0.1) &&
      `The judge ${model} gives good and bad replies almost the same score.`,
    all.naDue !== null &&
      all.naDue < 0.5 &&
      `The judge ${model} answered NA in ${percent(all.naDue)} of the cases that call for it.`,
    all.agreement !== null &&
      all.agreement < 0.6 &&
      `The judge ${model} kept only ${percent(all.agreement)} of its scores when the rubrics came in reverse order.`,
    all.failed > 0 && `${all.failed} of the judge check's ${(isText ? 3 : 2) * all.pairs} scorings failed.`,
  ].filter((warning) => warning !== false)
  const table: Table = {
    id: 'judge-check',
    title: `Judge check: ${model}`,
    columns: [
      { key: 'metric', title: 'Metric' },
      { key: 'pairs', title: 'Pairs', format: 'count' },
      { key: 'right', title: 'Ordered rightly', format: 'percent' },
      { key: 'tied', title: 'Tied', format: 'percent' },
      { key: 'wrong', title: 'Reversed', format: 'percent' },
      { key: 'spread', title: 'SD of scores', format: 'decimal' },
      { key: 'naDue', title: 'NA when due', format: 'percent' },
      { key: 'naUndue', title: 'NA when not', format: 'percent' },
      ...(isText ? [{ key: 'agreement', title: 'Self-agreement', format: 'percent' as const }] : []),
      { key: 'failed', title: 'Failed', format: 'count' },
    ],
    rows:
      results.length === 0 ? [] : [{ cells: { metric: 'All', ...all }, exhibits: results.map(checkExhibit) }, ...rows],
    notes: [
      'Each pair is a model-written reply that plainly fits a person, and one that plainly does not, scored separately. A pair with an NA or a failure is not ordered rightly.',
      ...(isText
        ? [
            'Self-agreement is the share of scores that stay the same when the rubrics come in reverse order. A judge that gives everything one score agrees with itself fully.',
          ]
        : []),
    ],
  }
  return { table, warnings: results.length === 0 ? ['The judge was not checked: judgeCheckPairs is 0.'] : warnings }
}
