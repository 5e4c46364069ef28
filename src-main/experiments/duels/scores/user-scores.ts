// The user is the unit of every interval and test, so seeds, and then queries, are averaged here first.
import { max, range, rollup, sum, union } from 'd3'
import { z } from 'zod'
import { InputError } from '../../../foundation/errors.ts'
import type { AnswerRow, TrialRow, UserKey } from '../../../store/results.ts'
import type { Run } from '../../../store/runs.ts'
import { mean } from '../../../statistics/inference.ts'
import { ceilingMethod, measuresIn, metricsOf } from './measures.ts'

type Score = number | null
type Reader = (answer: AnswerRow) => Score | undefined

const score = z.number().nullable()
const scoreList = z.array(score)

const methodScoresSchema = z.object({
  label: z.string(),
  method: z.string(),
  /** By measure. The main ones are also kept per query, so that methods can be paired on them. */
  means: z.record(z.string(), score),
  byQuery: z.record(z.string(), scoreList),
  byRound: scoreList,
  answers: z.number(),
  /** One cause per failed answer. */
  failures: z.array(z.string()),
  /** Answers that the evaluator failed to judge against the naive response. */
  unevaluated: z.number(),
  duels: z.number(),
  undecided: z.number(),
  /** The queries with a failed answer, and with a duel that had no verdict. */
  failedQueries: z.array(z.number()),
  undecidedQueries: z.array(z.number()),
  /** One cause per duel with no verdict, and per score that a metric failed to give. */
  undecidedCauses: z.array(z.string()).default([]),
  unscored: z.array(z.string()).default([]),
  backends: z.array(z.string()),
})

export const userScoresSchema = z.object({
  condition: z.string(),
  dataset: z.string(),
  user: z.string(),
  poolId: z.string(),
  methods: z.array(methodScoresSchema),
})

export type MethodScores = z.infer<typeof methodScoresSchema>
export type UserScores = z.infer<typeof userScoresSchema>

export function scoreUser(
  run: Run,
  { condition, dataset, user }: UserKey,
  trials: (TrialRow & { explorationRate: Score } & Pick<MethodScores, 'undecidedCauses' | 'unscored'>)[],
  answers: AnswerRow[],
): UserScores {
  const queries = range((max(answers, (answer) => answer.query) ?? -1) + 1)
  const byLabel = Map.groupBy(answers, (answer) => answer.label)
  const readers: Record<string, Reader> = {
    ...Object.fromEntries(metricsOf(run).map(({ name }): [string, Reader] => [name, ({ scores }) => scores[name]])),
    normalisedRougeL: normaliser(answers),
    regret: ({ scores: { oracle, rougeL } }) => (oracle === undefined || rougeL === undefined ? null : oracle - rougeL),
    generationsPerQuery: (answer) => answer.generations,
    duelsPerQuery: (answer) => answer.duels,
    modelMsPerQuery: (answer) => answer.modelMilliseconds,
  }

  const methods = [...Map.groupBy(trials, (trial) => trial.label)].map(([label, seeds]): MethodScores => {
    const own = byLabel.get(label) ?? []
    const completed = own.filter((answer) => answer.cause === null)
    const groups = Map.groupBy(completed, (answer) => answer.query)
    const perQuery = (read: Reader): Score[] =>
      queries.map((query) => meanOfDefined((groups.get(query) ?? []).map(read)))
    const overall = (read: Reader): Score => meanOfDefined(perQuery(read))
    const perRound = (read: (answer: AnswerRow) => Score): Score => {
      const timed = completed.filter((answer) => answer.duels > 0 && read(answer) !== null)
      return timed.length === 0 ? null : sum(timed, read) / sum(timed, (answer) => answer.duels)
    }
    const curves = new Map(completed.map((answer) => [answer, parseByRound(answer)]))
    return {
      label,
      method: seeds[0].method,
      means: {
        ...Object.fromEntries(Object.entries(readers).map(([name, read]) => [name, overall(read)])),
        explorationRate: meanOfDefined(seeds.map((trial) => trial.explorationRate)),
        algorithmMsPerRound: perRound((answer) => answer.algorithmMilliseconds),
        modelMsPerRound: perRound((answer) => answer.modelMilliseconds),
      },
      byQuery: Object.fromEntries(measuresIn(run, 'main').map((name) => [name, perQuery(readers[name])])),
      byRound: range(max(curves.values(), (curve) => curve.length) ?? 0).map((round) =>
        overall((answer) => curves.get(answer)![round] ?? null),
      ),
      answers: own.length,
      failures: own.flatMap((answer) => answer.cause ?? []),
      unevaluated: completed.filter((answer) => answer.winCause !== null).length,
      duels: sum(own, (answer) => answer.duels),
      undecided: sum(own, (answer) => answer.undecided),
      failedQueries: own.flatMap(({ cause, query }) => (cause === null ? [] : query)),
      undecidedQueries: own.flatMap(({ undecided, query }) => (undecided === 0 ? [] : query)),
      undecidedCauses: seeds.flatMap((trial) => trial.undecidedCauses),
      unscored: seeds.flatMap((trial) => trial.unscored),
      backends: [...union(seeds.flatMap(({ backend, device }) => (backend ? `${backend} on ${device}` : [])))],
    }
  })
  return { condition, dataset, user, poolId: trials[0].poolId, methods }
}

/**
 * Normalised ROUGE-L among one user's answers: the method's mean over seeds on the query, over the best compared method's.
 * Every seed's answer gets that one value, which cannot pass 1. The ceiling has none, nor has a query on which all score zero.
 */
export function normaliser(answers: AnswerRow[]): (answer: AnswerRow) => Score {
  const isCompared = (answer: AnswerRow): boolean => answer.method !== ceilingMethod && answer.cause === null
  const means = rollup(
    answers.filter(isCompared),
    (seeds) => meanOfDefined(seeds.map((answer) => answer.scores.rougeL)),
    (answer) => answer.query,
    (answer) => answer.label,
  )
  return (answer) => {
    if (!isCompared(answer)) return null
    const rivals = means.get(answer.query)!
    const [own, top] = [rivals.get(answer.label) ?? null, max(rivals.values(), (score) => score)]
    return own === null || !top ? null : own / top
  }
}

export function meanOfDefined(values: readonly (Score | undefined)[]): Score {
  return mean(values.filter((value) => typeof value === 'number'))
}

function parseByRound(answer: AnswerRow): Score[] {
  try {
    return scoreList.parse(JSON.parse(answer.byRound))
  } catch (cause) {
    throw new InputError(
      `The stored scores of ${answer.label} for user "${answer.user}" are damaged. Delete the run, then import or run it again.`,
      { cause },
    )
  }
}
