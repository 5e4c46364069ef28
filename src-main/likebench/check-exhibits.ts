import type { Exhibit } from '../figures/types.ts'
import { metricNames, metrics, type Metric } from './cohort/types.ts'
import type { Scores, Scoring } from './judge.ts'

export interface CheckPair {
  earlier?: { message: string; reply: string }
  message: string
  fits: string
  violates: string
  /** The metrics whose NA rule plainly holds for this message. */
  notApplicable: Metric[]
}

export type Side = 'fits' | 'violates'

/** Null where a scoring failed. `again` repeats one of the two replies, with the rubrics in reverse order. */
export interface ScoredPair extends Record<Side | 'again', Scoring | null> {
  metric: Metric
  profile: string
  pair: CheckPair
  repeated: Side
}

const sides = { fits: 'The reply that fits', violates: 'The reply that does not' }

export function exhibitOf(scored: ScoredPair): Exhibit {
  const { metric, profile, pair, repeated, again } = scored
  const listed = (scores: Scores): string =>
    metrics.map((each) => `${metricNames[each]} ${scores[each] ?? 'NA'}`).join(', ')
  const verdictOn = (side: Side): string => {
    const scoring = scored[side]
    const reason = scoring?.reasons[metric] ?? scoring?.reasons.turn ?? ''
    return [
      ...(scoring
        ? [`Scored ${scoring.scores[metric] ?? 'NA'}. ${reason}`, `All scores: ${listed(scoring.scores)}.`]
        : ['The scoring failed.']),
      ...(side === repeated ? [`With the rubrics reversed: ${again ? listed(again.scores) : 'failed'}.`] : []),
    ].join('\n')
  }
  const earlier = pair.earlier && `${pair.earlier.message}\n${pair.earlier.reply}`
  return {
    title: metricNames[metric],
    context: [
      { label: 'Person', text: profile },
      ...(earlier ? [{ label: 'Earlier message and reply', text: earlier }] : []),
      { label: 'Message', text: pair.message },
    ],
    judged: (['fits', 'violates'] as const).map((side) => ({
      label: sides[side],
      text: pair[side],
      verdict: verdictOn(side),
    })),
  }
}
