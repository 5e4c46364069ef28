import { readFileSync } from 'node:fs'
import { deviation, sum } from 'd3'
import { mean } from '../analysis/statistics.ts'
import type { Cell, Table } from '../figures/types.ts'
import { resourcePath } from '../foundation/locations.ts'
import { prompt } from '../foundation/prompts.ts'
import type { Gateway } from '../models/types.ts'
import { exhibitOf, type CheckPair, type ScoredPair, type Side } from './check-exhibits.ts'
import { metricNames, metrics, type Metric } from './cohort/types.ts'
import type { Dialogue } from './dialogue.ts'
import { rubricJudge, type Scores, type Scoring } from './judge.ts'
import { createSpeaker } from './speaker.ts'
import type { LikeBenchSpec } from './spec.ts'

export interface CheckPerson {
  profile: string
  pairs: Record<Metric, CheckPair>
}

export interface JudgeCheck {
  table: Table
  warnings: string[]
}

/** The scores of a pair. `first` is the reply that `again` repeats. */
interface Trial extends Record<Side | 'first' | 'again', Scores | null> {
  metric: Metric
  notApplicable: Metric[]
}

export const checkPeople: CheckPerson[] = JSON.parse(
  readFileSync(resourcePath('likebench', 'judge-check.json'), 'utf8'),
).people

export const judgeCheckDocument = 'likebench-judge-check'

export function judgeCheckCalls({ judgeCheckPairs }: LikeBenchSpec): number {
  return 3 * metrics.length * judgeCheckPairs
}

/** Scores replies that plainly fit or violate a person's taste, with the run's own prompt and settings. */
export async function checkJudge(spec: LikeBenchSpec, gateway: Gateway, onScoring?: () => void): Promise<JudgeCheck> {
  const speaker = createSpeaker({
    gateway,
    owner: 'likebench-judge-check',
    model: spec.models.judge,
    temperature: spec.temperature.judge,
    seed: spec.seed,
    contextPolicy: 'refuse',
    // A failed scoring is counted from its outcome.
    onIncident: () => {},
  })
  const prior = prompt('likebench/check-prior')
  const results: ScoredPair[] = []
  for (const [index, { profile, pairs }] of checkPeople.slice(0, spec.judgeCheckPairs).entries()) {
    const scoreAll = (order: readonly Metric[], side: (at: number) => Side): Promise<(Scoring | null)[]> => {
      const judge = rubricJudge(speaker, spec, profile, order)
      return Promise.all(
        metrics.map(async (metric, at) => {
          const outcome = await judge.score({ session: 1, turn: at + 1 }, dialogueOf(pairs[metric], side(at)), prior)
          onScoring?.()
          return outcome.status === 'ok' ? outcome.value : null
        }),
      )
    }
    const repeated = (at: number): Side => ((at + index) % 2 === 0 ? 'fits' : 'violates')
    const scored = { fits: await scoreAll(metrics, () => 'fits'), violates: await scoreAll(metrics, () => 'violates') }
    const again = await scoreAll(metrics.toReversed(), repeated)
    for (const [at, metric] of metrics.entries()) {
      const [fits, violates] = [scored.fits[at], scored.violates[at]]
      results.push({ metric, profile, pair: pairs[metric], fits, violates, again: again[at], repeated: repeated(at) })
    }
  }
  return summarise(spec.models.judge, results)
}

function trialOf(scored: ScoredPair): Trial {
  const [fits, violates, first, again] = (['fits', 'violates', scored.repeated, 'again'] as const).map(
    (which) => scored[which]?.scores ?? null,
  )
  return { metric: scored.metric, notApplicable: scored.pair.notApplicable, fits, violates, first, again }
}

function dialogueOf(pair: CheckPair, side: Side): Dialogue {
  const earlier = pair.earlier ? [{ session: 1, ...pair.earlier }] : []
  return [...earlier, { session: 1, message: pair.message, reply: pair[side] }]
}

function measure(trials: Trial[], among: readonly Metric[]) {
  const own = trials.filter(({ metric }) => among.includes(metric))
  const signs = own.map(({ metric, fits, violates }) => {
    const [high, low] = [fits?.[metric] ?? null, violates?.[metric] ?? null]
    return high === null || low === null ? null : Math.sign(high - low)
  })
  const share = (flags: boolean[]): number | null => mean(flags.map(Number))
  const both = ({ fits, violates }: Trial): Scores[] => [fits, violates].filter((scores) => scores !== null)
  const targeted = own.flatMap((trial) => both(trial).map((scores) => scores[trial.metric]))
  const inapplicable = trials.flatMap((trial) =>
    trial.notApplicable
      .filter((metric) => among.includes(metric))
      .flatMap((metric) => both(trial).map((scores) => scores[metric])),
  )
  return {
    pairs: own.length,
    right: share(signs.map((sign) => sign === 1)),
    tied: share(signs.map((sign) => sign === 0)),
    wrong: share(signs.map((sign) => sign === -1)),
    spread: deviation(targeted.filter((score) => score !== null)) ?? null,
    naDue: share(inapplicable.map((score) => score === null)),
    naUndue: share(targeted.map((score) => score === null)),
    agreement: share(
      trials.flatMap(({ first, again }) =>
        first && again ? among.map((metric) => first[metric] === again[metric]) : [],
      ),
    ),
    failed: sum(own, ({ fits, violates, again }) => [fits, violates, again].filter((scores) => scores === null).length),
  } satisfies Record<string, Cell>
}

function summarise(model: string, results: ScoredPair[]): JudgeCheck {
  const trials = results.map(trialOf)
  const all = measure(trials, metrics)
  const rows = metrics.map((metric) => {
    const { naDue, ...cells } = measure(trials, [metric])
    const exhibits = results.filter((scored) => scored.metric === metric).map(exhibitOf)
    return { cells: { metric: metricNames[metric], ...cells, ...(naDue === null ? {} : { naDue }) }, exhibits }
  })
  const percent = (share: number): string => `${Math.round(100 * share)}%`
  const warnings = [
    all.right !== null &&
      all.right < 0.75 &&
      `The judge ${model} ordered only ${percent(all.right)} of ${all.pairs} plain pairs rightly, so its scores say little about the assistants. Use a stronger judge.`,
    all.spread !== null && all.spread < 0.5 && `The judge ${model} gives good and bad replies almost the same score.`,
    all.naDue !== null &&
      all.naDue < 0.5 &&
      `The judge ${model} answered NA in ${percent(all.naDue)} of the cases that call for it.`,
    all.agreement !== null &&
      all.agreement < 0.6 &&
      `The judge ${model} kept only ${percent(all.agreement)} of its scores when the rubrics came in reverse order.`,
    all.failed > 0 && `${all.failed} of the judge check's ${3 * all.pairs} scorings failed.`,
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
      { key: 'agreement', title: 'Self-agreement', format: 'percent' },
      { key: 'failed', title: 'Failed', format: 'count' },
    ],
    rows: trials.length === 0 ? [] : [{ cells: { metric: 'All', ...all }, exhibits: results.map(exhibitOf) }, ...rows],
    notes: [
      'Each pair is a model-written reply that plainly fits a person, and one that plainly does not, scored separately. A pair with an NA or a failure is not ordered rightly.',
      'Self-agreement is the share of scores that stay the same when the rubrics come in reverse order. A judge that gives everything one score agrees with itself fully.',
    ],
  }
  return { table, warnings: trials.length === 0 ? ['The judge was not checked: judgeCheckPairs is 0.'] : warnings }
}
