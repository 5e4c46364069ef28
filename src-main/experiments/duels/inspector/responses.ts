// From a number to the responses behind it.
import type { Database } from '../../../store/database.ts'
import {
  countFailedAnswers,
  countScoredUsers,
  pageOfAnswers,
  readAnswerText,
  readResponseText,
  type AnswerFilter,
  type AnswerOrder,
  type ListedAnswer,
} from '../../../store/inspection.ts'
import type { UserKey } from '../../../store/results.ts'
import { readRounds } from '../../../store/trials.ts'

const pageSize = 20
const excerptLength = 600

/** Queries, rounds and pages count from 1, as on screen. */
interface ResponseSelection extends Omit<AnswerFilter, 'failed' | 'scored' | 'pairedWith'> {
  /** Only the responses that have a score on it. */
  metric?: string
  status?: 'failed'
  /** Another method, whose response to the same query is set beside each. With `metric`, both must have that score. */
  against?: string
  order: AnswerOrder
  page: number
}

export interface ListedResponse {
  label: string
  rougeL: number | null
  /** Of the returned response, so null for an earlier round. */
  similarity: number | null
  win: number | null
  excerpt: string | null
  cause: string | null
}

export interface ResponsePage {
  total: number
  /** Of the total. */
  failed: number
  /** Those with a response that did not fail. */
  users: number
  pageSize: number
  items: (UserKey & {
    seed: number
    query: number
    input: string
    reference: string | null
    responses: ListedResponse[]
  })[]
}

export function responsePage(db: Database, runId: string, selection: ResponseSelection): ResponsePage {
  const { against, order, page, status, query, round, metric, ...rest } = selection
  const filter: AnswerFilter = {
    ...rest,
    failed: status === 'failed',
    query: fromZero(query),
    round: fromZero(round),
    // This measure is not stored, but derived from ROUGE-L.
    scored: metric === 'normalisedRougeL' ? 'rougeL' : metric,
    pairedWith: metric && against,
  }
  const { total, answers } = pageOfAnswers(db, runId, filter, {
    order,
    against,
    offset: (page - 1) * pageSize,
    limit: pageSize,
  })
  const items = answers.map((answer) => {
    const { condition, dataset, user, seed, query } = answer
    const rival = { condition, dataset, user, seed, query, round: filter.round, label: against }
    const rivals = against === undefined ? [] : pageOfAnswers(db, runId, rival, { order, offset: 0, limit: 1 }).answers
    const { input, reference } = readAnswerText(db, answer.trialId, query)!
    return {
      condition,
      dataset,
      user,
      seed,
      query: query + 1,
      input: excerpt(input),
      reference: reference && excerpt(reference),
      responses: [answer, ...rivals].map((listed) => responseOf(db, listed, filter.round)),
    }
  })
  const [failed, users] = [countFailedAnswers, countScoredUsers].map((count) => count(db, runId, filter))
  return { total, failed, users, pageSize, items }
}

function responseOf(db: Database, { trialId, query, label, score }: ListedAnswer, round?: number): ListedResponse {
  const { text, responseSet, similarity, win, cause } = readAnswerText(db, trialId, query)!
  const held = round === undefined ? undefined : readRounds(db, trialId, query)[round]?.returned
  if (held === undefined) return { label, rougeL: score, similarity, win, excerpt: text && excerpt(text), cause }
  const earlier = readResponseText(db, responseSet, held)
  return {
    label,
    rougeL: score,
    similarity: null,
    win: null,
    excerpt: earlier && excerpt(earlier),
    cause: earlier === null ? (cause ?? 'the response could not be generated') : null,
  }
}

function excerpt(text: string): string {
  return text.length > excerptLength ? `${text.slice(0, excerptLength).toWellFormed()}…` : text
}

function fromZero(position: number | undefined): number | undefined {
  return position === undefined ? undefined : position - 1
}
