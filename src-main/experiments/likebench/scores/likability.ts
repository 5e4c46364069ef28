// NA, failed and pending scorings have no number, and so count in no mean.
import { max, min, range } from 'd3'
import { linearFit, mean } from '../../../statistics/inference.ts'
import { metrics } from '../cohort/types.ts'

export interface ScoredTurn {
  session: number
  turn: number
  scores: Record<string, number | null> | null
}

/** A part of a conversation. Empty, it is the whole. */
export interface Slice {
  metric?: string
  /** The first and last session, inclusive. */
  sessions?: readonly [number, number]
  turn?: number
}

/** What a difference between two scores can be, and so a slope too. */
export const differenceRange = [-4, 4] as const

export const defined = (values: readonly (number | null | undefined)[]): number[] =>
  values.filter((value) => typeof value === 'number')

/** Without a metric, the mean of the paper's seven. */
export function turnScore({ scores }: Pick<ScoredTurn, 'scores'>, metric?: string): number | null {
  if (!scores) return null
  return metric ? (scores[metric] ?? null) : mean(defined(metrics.map((each) => scores[each])))
}

/** A turn is the mean of its metrics, a session of its turns, and a profile of its sessions. */
export function likability(turns: readonly ScoredTurn[], { metric, sessions, turn }: Slice = {}): number | null {
  const [first, last] = sessions ?? [1, Infinity]
  const within = turns.filter(
    (each) => each.session >= first && each.session <= last && (turn ?? each.turn) === each.turn,
  )
  const bySession = [...Map.groupBy(within, ({ session }) => session).values()]
  return mean(defined(bySession.map((session) => mean(defined(session.map((each) => turnScore(each, metric)))))))
}

/** One score per session, from the first. */
export type Curve = readonly (number | null)[]

export function curveOf(turns: readonly ScoredTurn[], sessions: number, metric?: string): Curve {
  return range(1, sessions + 1).map((session) => likability(turns, { metric, sessions: [session, session] }))
}

export interface Trend {
  /** The improvement rate: the least-squares slope of session score on session index. */
  ir: number
  intercept: number
  /** IR over the curve's range in the window. Like R², it is undefined for a flat curve, and for two sessions, which any line fits. */
  normalisedIr: number | null
  r2: number | null
}

/** Undefined with fewer than two scored sessions in the window. */
export function trendOf(curve: Curve, [first, last]: readonly [number, number]): Trend | null {
  const sessions = range(first, last + 1).filter((session) => typeof curve[session - 1] === 'number')
  const scores = defined(sessions.map((session) => curve[session - 1]))
  const fit = linearFit(sessions, scores)
  if (!fit) return null
  const r2 = sessions.length > 2 ? fit.r2 : null
  const normalisedIr = r2 === null ? null : fit.slope / (max(scores)! - min(scores)!)
  return { ir: fit.slope, intercept: fit.intercept, normalisedIr, r2 }
}

/** All sessions, then 1–3, 3–6 and 6–10 as far as the run reaches. */
export function windowsOf(sessions: number): [number, number][] {
  const parts = [
    [1, 3],
    [3, 6],
    [6, 10],
  ].map(([first, last]): [number, number] => [first, Math.min(last, sessions)])
  const all: [number, number] = [1, sessions]
  return [all, ...parts.filter(([first, last]) => first > 1 || last < sessions)].filter(([first, last]) => first < last)
}
