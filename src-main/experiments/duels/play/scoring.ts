import { greatest, sum } from 'd3'
import { usesModel } from '../../../judges/index.ts'
import { metrics } from '../../../metrics/index.ts'
import type { ScoredResponse } from '../../../metrics/types.ts'
import { unlessRefused } from '../../../models/refused-text.ts'
import type { Gateway } from '../../../models/types.ts'
import { naivePersona, type Subject } from '../../../store/subjects.ts'
import type { Answer, StoredRound } from '../../../store/trials.ts'
import { evaluate, type Evaluation } from './evaluation.ts'
import { cachedScorer, type Scorer } from './scorer.ts'
import { judgeSettings } from './model-judge.ts'
import { streamOf, type QueryRecord } from './trial-driver.ts'
import { failedResponse, type ReadResponse, type Response } from './responses.ts'
import type { PlannedTrial, TrialGroup } from './trial-groups.ts'

/** What a method returned for one query, and what that cost. */
export interface Returned {
  /** Null where the method wrote its own response. */
  persona: number | null
  response: Response
  rounds: StoredRound[]
  generations: number
  /** The time of the calls that generated those. */
  generationMilliseconds: number
}

export interface QueryScoring {
  score: Scorer
  /** The persona with the best response, where all are recorded. */
  oracle(): number | undefined
  answer(trial: PlannedTrial, returned: Returned): Promise<Answer>
}

export function failedAnswer(cause: string, rounds: number): Answer {
  return {
    cause,
    persona: null,
    text: null,
    scores: {},
    winCause: null,
    byRound: Array<null>(rounds).fill(null),
    generations: 0,
    duels: 0,
    undecided: 0,
    algorithmMilliseconds: 0,
    modelMilliseconds: null,
  }
}

async function scoresOf(scored: ScoredResponse): Promise<Answer['scores']> {
  const scores: Answer['scores'] = {}
  for (const metric of metrics) {
    const value = await metric.score(scored)
    if (value === null) continue
    if (!Number.isFinite(value)) throw new Error(`The metric "${metric.name}" gave ${value}, not a number or null.`)
    scores[metric.name] = value
  }
  return scores
}

/** The one scoring rule: every method is scored on the response that it returns. */
export function queryScoring(
  gateway: Gateway,
  group: TrialGroup,
  subject: Subject,
  query: number,
  read: ReadResponse,
): QueryScoring {
  const { owner } = subject
  const reference = subject.queries[query].reference!
  const { generator, embedder, evaluator } = group.condition.models
  const score = cachedScorer(reference, group.source.tokenizer)
  const scoreUnstemmed = cachedScorer(reference, group.source.tokenizer, false)
  const rougeL = (text: string | null): number | null => (text === null ? null : score(text).rougeL.f)
  const textOf = async (persona: number): Promise<string | null> => (await read(persona)).text
  const recorded = group.user.recorded?.queries[query].responses
  const oracle = (): number | undefined =>
    recorded && greatest(recorded.keys(), (persona) => rougeL(recorded[persona]) ?? undefined)

  async function embed(texts: string[]): Promise<Float32Array[] | null> {
    if (!embedder) return null
    const vectors = await unlessRefused(gateway.embed({ owner, purpose: 'embedding', model: embedder, texts }))
    return vectors.status === 'ok' ? vectors.value : null
  }

  async function againstNaive(trial: PlannedTrial, text: string): Promise<Evaluation> {
    if (!evaluator || trial.method === 'naive') return { win: null, winCause: null }
    const answer = { stream: streamOf(subject, trial), query, text, naive: await read(naivePersona) }
    return evaluate(gateway, group.spec, { ...judgeSettings(group, query, reference), ...answer })
  }

  async function answer(
    trial: PlannedTrial,
    { persona, response, rounds, generations, generationMilliseconds }: Returned,
  ): Promise<Answer> {
    const { text } = response
    const afterRound = await Promise.all(rounds.map(({ returned }) => textOf(returned)))
    const duelled = await Promise.all(rounds.flatMap(({ champion, challenger }) => [champion, challenger]).map(textOf))
    const costs = {
      persona,
      generations,
      duels: rounds.length,
      undecided: rounds.filter(({ verdict }) => verdict === 'none').length,
      algorithmMilliseconds: sum(rounds, (round) => round.algorithmMilliseconds),
      modelMilliseconds:
        recorded && !usesModel(trial.feedback.judge) && !(trial.module && generator)
          ? null
          : generationMilliseconds + sum(rounds, (round) => round.judgeMilliseconds),
    }
    if (text === null) return { ...failedAnswer(response.cause, trial.rounds), ...costs }
    const best = oracle()
    const { win, winCause } = await againstNaive(trial, text)
    return {
      ...costs,
      cause: null,
      text: persona === null ? text : null,
      winCause,
      scores: await scoresOf({
        input: subject.queries[query].input,
        response: text,
        reference,
        cutShort: response.cutShort ?? null,
        win,
        duelled: duelled.filter((other) => other !== null),
        bestInPool: best === undefined ? null : await textOf(best),
        rouge: (other, { stem }) => (stem ? score : scoreUnstemmed)(other),
        embed,
      }),
      // A method that stopped early, or plays no duels, would go on returning the same response.
      byRound: Array.from({ length: trial.rounds }, (_, round) =>
        rougeL(round < rounds.length ? afterRound[round] : text),
      ),
    }
  }
  return { score, oracle, answer }
}

export async function returnedBy(read: ReadResponse, record: QueryRecord<StoredRound>): Promise<Returned> {
  const { paid, rounds } = record
  if ('returned' in record) return returnedFromPool(read, record.returned, paid, rounds)
  return { ...(await returnedFromPool(read, undefined, paid, rounds)), response: failedResponse(record.cause) }
}

export async function returnedFromPool(
  read: ReadResponse,
  persona: number | undefined,
  paid: number[],
  rounds: StoredRound[] = [],
): Promise<Returned> {
  const responses = await Promise.all(paid.map(read))
  return {
    persona: persona ?? null,
    response: persona === undefined ? failedResponse('no recorded response') : await read(persona),
    rounds,
    generations: paid.length,
    generationMilliseconds: sum(responses, (response) => response.milliseconds),
  }
}
