// Win rates corrected by people's blind choices between a method's response and the naive one.
import { besideJudge, type Corrected, type CorrectedWords } from '../../../reports/corrected.ts'
import { sampleRatings, type Population } from '../../../reports/random-sample.ts'
import { corrected } from '../../../statistics/comparisons.ts'
import {
  correctedDifference,
  correctedMean,
  nestedWeights,
  type JudgedItem,
} from '../../../statistics/prediction-powered.ts'
import type { Database } from '../../../store/database.ts'
import { listJudgedPairs, type JudgedPair, type PairKey } from '../../../store/judged-pairs.ts'
import { isFinished, readReviews } from '../../../store/reviews.ts'
import { estimateOf, pairedDifference, strataOf, usersIn } from './aggregate.ts'
import { ceilingMethod } from './measures.ts'
import type { Results } from './results.ts'

export const correctedWords: CorrectedWords = {
  measure: 'Win rate',
  scale: '0 to 1',
  format: 'percent',
  subject: 'Method',
  judge: 'Evaluator',
  unit: 'user',
  item: 'pair',
  selectionOf: (row) => ({
    condition: row.condition!,
    label: row.label,
    metric: 'winRate',
    ...('against' in row && { against: row.against }),
  }),
}

const scale = { least: 0, most: 1, isBinary: true }
const userOf = ({ dataset, user }: PairKey): string => JSON.stringify([dataset, user])
const queryOf = ({ dataset, user, query }: PairKey): string => JSON.stringify([dataset, user, query])
const groupOf = ({ condition, label }: Pick<PairKey, 'condition' | 'label'>): string =>
  JSON.stringify([condition, label])

export function pairKey(pair: PairKey): string {
  return `${groupOf(pair)} ${queryOf(pair)} ${pair.seed}`
}

/** The ceiling sees the reference and is never ranked, so people's time is not spent on it. */
export function pairPopulation(db: Database, runId: string): Population<PairKey> & { items: JudgedPair[] } {
  const items = listJudgedPairs(db, runId).filter(({ method }) => method !== ceilingMethod)
  return { items, groupOf, stratumOf: ({ dataset }) => dataset, keyOf: pairKey }
}

export function correctedWinRates(db: Database, results: Results, against: string | undefined): Corrected | null {
  const reviews = readReviews<PairKey>(db, results.run.id)
  if (!reviews.some(isFinished)) return null
  const population = pairPopulation(db, results.run.id)
  const sample = sampleRatings(population, reviews, ({ win }) => win)
  const { reviewers } = sample
  if (reviewers.length === 0) return null

  const byGroup = Map.groupBy<string, JudgedPair>(population.items, groupOf)
  // As in the evaluator's figure: seeds are averaged, then queries, then users, then data sets.
  const itemsOf = (pairs: JudgedPair[]): JudgedItem[] =>
    nestedWeights(pairs, ({ dataset }) => dataset, userOf, queryOf).map(([pair, weight]) => ({
      unit: userOf(pair),
      stratum: pair.dataset,
      weight,
      judge: pair.win,
      people: sample.scoreOf(pair),
    }))
  const groups = results.conditions
    .flatMap((condition) => results.methods.map(({ label }) => ({ label, condition })))
    .filter((group) => byGroup.has(groupOf(group)))

  const means = groups.map((group) => {
    const judge = estimateOf(strataOf(results, { condition: group.condition }, group.label), 'winRate')
    return { ...group, ...besideJudge(judge, correctedMean(itemsOf(byGroup.get(groupOf(group))!), scale), sample) }
  })
  const differences = groups.flatMap(({ label, condition }) => {
    const base = against === undefined ? undefined : byGroup.get(groupOf({ condition, label: against }))
    if (against === undefined || !base || label === against) return []
    const own = byGroup.get(groupOf({ condition, label }))!
    const shared = new Set(own.map(queryOf)).intersection(new Set(base.map(queryOf)))
    const [first, second] = [own, base].map((pairs) => itemsOf(pairs.filter((pair) => shared.has(queryOf(pair)))))
    const correction = correctedDifference(first, second, scale)
    const judge = pairedDifference(usersIn(results, { condition }), 'winRate', label, against).difference
    return [{ label, condition, against, ...besideJudge(judge, correction, sample), p: correction?.p ?? null }]
  })
  return { reviewers, means, differences: corrected(differences) }
}
