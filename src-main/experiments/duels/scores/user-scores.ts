// The user is the unit of every interval and test, so seeds, and then queries, are averaged here first.
import { max, range, sum, union } from 'd3'
import { z } from 'zod'
import { InputError } from '../../../foundation/errors.ts'
import type { AnswerRow, TrialRow, UserKey } from '../../../store/results.ts'
import { mean } from '../../../statistics/inference.ts'
import { ceilingMethod, metricNames, pairedMetrics } from './metrics.ts'

type Score = number | null

const score = z.number().nullable()
const scoreList = z.array(score)

const methodScoresSchema = z.object({
  label: z.string(),
  method: z.string(),
  means: z.record(z.enum(metricNames), score),
  byQuery: z.record(z.enum(pairedMetrics), scoreList),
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
  { condition, dataset, user }: UserKey,
  trials: (TrialRow & { explorationRate: Score })[],
  answers: AnswerRow[],
): UserScores {
  const queries = range((max(answers, (answer) => answer.query) ?? -1) + 1)
  const byLabel = Map.groupBy(answers, (answer) => answer.label)
  const best = bestByQuery(answers)

  const methods = [...Map.groupBy(trials, (trial) => trial.label)].map(([label, seeds]): MethodScores => {
    const own = byLabel.get(label) ?? []
    const completed = own.filter((answer) => answer.cause === null)
    const groups = Map.groupBy(completed, (answer) => answer.query)
    const perQuery = (read: (answer: AnswerRow) => Score): Score[] =>
      queries.map((query) => meanOfDefined((groups.get(query) ?? []).map(read)))
    const overall = (read: (answer: AnswerRow) => Score): Score => meanOfDefined(perQuery(read))
    const perRound = (read: (answer: AnswerRow) => Score): Score => {
      const timed = completed.filter((answer) => answer.duels > 0 && read(answer) !== null)
      return timed.length === 0 ? null : sum(timed, read) / sum(timed, (answer) => answer.duels)
    }
    const curves = new Map(completed.map((answer) => [answer, parseByRound(answer)]))
    const byQuery = {
      rougeL: perQuery((answer) => answer.rougeL),
      normalisedRougeL: perQuery((answer) => normalised(answer, best)),
      similarity: perQuery((answer) => answer.similarity),
      winRate: perQuery((answer) => answer.win),
    }
    return {
      label,
      method: seeds[0].method,
      means: {
        rougeL: meanOfDefined(byQuery.rougeL),
        normalisedRougeL: meanOfDefined(byQuery.normalisedRougeL),
        similarity: meanOfDefined(byQuery.similarity),
        winRate: meanOfDefined(byQuery.winRate),
        cutShort: overall((answer) => answer.cutShort),
        regret: overall(({ oracle, rougeL }) => (oracle === null || rougeL === null ? null : oracle - rougeL)),
        bestSeen: overall((answer) => answer.bestSeen),
        rouge1: overall((answer) => answer.rouge1),
        rougeLUnstemmed: overall((answer) => answer.rougeLUnstemmed),
        rouge1Unstemmed: overall((answer) => answer.rouge1Unstemmed),
        generationsPerQuery: overall((answer) => answer.generations),
        duelsPerQuery: overall((answer) => answer.duels),
        explorationRate: meanOfDefined(seeds.map((trial) => trial.explorationRate)),
        algorithmMsPerRound: perRound((answer) => answer.algorithmMs),
        modelMsPerRound: perRound((answer) => answer.modelMs),
        modelMsPerQuery: overall((answer) => answer.modelMs),
      },
      byQuery,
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
      backends: [...union(seeds.flatMap(({ backend, device }) => (backend ? `${backend} on ${device}` : [])))],
    }
  })
  return { condition, dataset, user, poolId: trials[0].poolId, methods }
}

/** Per query, the highest ROUGE-L of any compared method, each averaged over its seeds. */
export function bestByQuery(answers: AnswerRow[]): Map<number, number | undefined> {
  const compared = answers.filter((answer) => answer.method !== ceilingMethod && answer.cause === null)
  return new Map(
    [...Map.groupBy(compared, (answer) => answer.query)].map(([query, rivals]) => [
      query,
      max(Map.groupBy(rivals, (answer) => answer.label).values(), (seeds) =>
        meanOfDefined(seeds.map((answer) => answer.rougeL)),
      ),
    ]),
  )
}

/** Undefined where every method scored zero. */
export function normalised({ rougeL, query }: AnswerRow, best: ReturnType<typeof bestByQuery>): Score {
  const top = best.get(query)
  return rougeL === null || !top ? null : rougeL / top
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
