import type { Estimate } from '../../../figures/types.ts'
import type { Corrected } from '../../../reports/corrected.ts'
import { unusedReviewWarnings } from '../../../reports/random-sample.ts'
import type { Database } from '../../../store/database.ts'
import { readReviews } from '../../../store/reviews.ts'
import type { Run } from '../../../store/runs.ts'
import {
  compare,
  curveOf,
  estimateOf,
  latencyOf,
  overallScopes,
  spreadOf,
  strataOf,
  totalOf,
  type Strata,
} from './aggregate.ts'
import { correctedWinRates } from './corrected.ts'
import { measuresIn, metricsOf } from './measures.ts'
import { compareConditions, type ConditionComparison } from './between-conditions.ts'
import { chooseReference, loadResults } from './results.ts'
import { moduleNameIn } from '../module-names.ts'
import { spoilersOfRank, warningsOf } from '../warnings.ts'

/** Null means undefined or not measured, never zero. */
interface MethodSummary {
  /** Users with at least one scored answer. */
  users: number
  rougeL: Estimate
  normalisedRougeL: Estimate
  similarity: Estimate
  winRate: Estimate
  /** The share of returned responses that met their token cap or looped. A bank does not say. */
  cutShort: Estimate
  regret: Estimate
  explorationRate: Estimate
  /** Every stored metric, by name. */
  metrics: Record<string, Estimate>
  /** The standard deviation and standard error over users of each main measure, by name. */
  spread: Record<string, ReturnType<typeof spreadOf>>
  /** The mean ROUGE-L of the response that would be returned after each duel. */
  byRound: (number | null)[]
  byQuery: (number | null)[]
  generationsPerQuery: number | null
  duelsPerQuery: number | null
  algorithmMsPerRound: number | null
  modelMsPerRound: number | null
  /** The algorithm's part of a round's time. */
  algorithmShare: number | null
  /** Answers, failed answers and duels with no verdict, over all users, queries and seeds. */
  answers: number
  failures: number
  undecidedDuels: number
  /** Scores that a metric's module failed to give. */
  metricFailures: number
}

interface DuelSummary {
  methods: (MethodSummary & {
    label: string
    method: string
    /** Present if `method` is the name that a module gives itself. */
    isModule?: true
    /** Empty with no sweep. */
    condition: string
    /** False for every method of a condition in which too much failed for a ranking. */
    rankable: boolean
    backends: string[]
    datasets: (MethodSummary & { dataset: string })[]
  })[]
  /** Paired differences in ROUGE-L: `label` minus `against`. */
  comparisons: {
    condition: string
    label: string
    against: string
    difference: Estimate
    p: number | null
    adjustedP: number | null
  }[]
  /** Win rates corrected by people's choices. Null until a blind review is finished. */
  corrected: Corrected | null
  /** With a sweep: one method's paired differences in ROUGE-L, `condition` minus `against`. */
  conditionComparisons?: ConditionComparison[]
  warnings: string[]
}

export function duelSummary(db: Database, run: Run, options: { against?: string } = {}): DuelSummary {
  const results = loadResults(db, run)
  const against = chooseReference(results, options.against)
  const corrected = correctedWinRates(db, results, against)
  const warnings = [...warningsOf(results), ...unusedReviewWarnings(readReviews(db, run.id), corrected?.reviewers)]
  const rankable = new Set(
    results.conditions.filter((condition) => spoilersOfRank(results, { condition }).length === 0),
  )
  const methods = results.conditions.flatMap((condition) =>
    results.methods.map(({ label, method }) => {
      const strata = strataOf(results, { condition }, label)
      return {
        label,
        method: moduleNameIn(method) ?? method,
        ...(moduleNameIn(method) !== undefined && { isModule: true as const }),
        condition,
        rankable: rankable.has(condition),
        ...summarise(run, strata),
        backends: [...new Set(strata.flat().flatMap((scores) => scores.backends))],
        datasets: results.datasets.map((dataset) => ({
          dataset,
          ...summarise(run, strataOf(results, { condition, dataset }, label)),
        })),
      }
    }),
  )
  if (against === undefined) return { methods, comparisons: [], corrected, warnings }
  const comparisons = compare(results, overallScopes(results), 'rougeL', against).map(
    ({ scope, label, difference, p, adjustedP }) => ({ ...scope, label, against, difference, p, adjustedP }),
  )
  const swept = compareConditions(results, 'rougeL')
  return { methods, comparisons, ...(swept.length > 0 && { conditionComparisons: swept }), corrected, warnings }
}

function summarise(run: Run, strata: Strata): MethodSummary {
  const rougeL = estimateOf(strata, 'rougeL')
  return {
    users: rougeL.n,
    rougeL,
    normalisedRougeL: estimateOf(strata, 'normalisedRougeL'),
    similarity: estimateOf(strata, 'similarity'),
    winRate: estimateOf(strata, 'winRate'),
    cutShort: estimateOf(strata, 'cutShort'),
    regret: estimateOf(strata, 'regret'),
    explorationRate: estimateOf(strata, 'explorationRate'),
    metrics: Object.fromEntries(metricsOf(run).map(({ name }) => [name, estimateOf(strata, name)])),
    spread: Object.fromEntries(measuresIn(run, 'main').map((name) => [name, spreadOf(strata, name)])),
    byRound: curveOf(strata, 'rougeL', (scores) => scores.byRound).map(({ mean }) => mean),
    byQuery: curveOf(strata, 'rougeL', (scores) => scores.byQuery.rougeL).map(({ mean }) => mean),
    generationsPerQuery: estimateOf(strata, 'generationsPerQuery').mean,
    duelsPerQuery: estimateOf(strata, 'duelsPerQuery').mean,
    algorithmMsPerRound: estimateOf(strata, 'algorithmMsPerRound').mean,
    modelMsPerRound: estimateOf(strata, 'modelMsPerRound').mean,
    algorithmShare: latencyOf(strata)?.share ?? null,
    answers: totalOf(strata, (scores) => scores.answers),
    failures: totalOf(strata, (scores) => scores.failures.length),
    undecidedDuels: totalOf(strata, (scores) => scores.undecided),
    metricFailures: totalOf(strata, (scores) => scores.unscored.length),
  }
}
