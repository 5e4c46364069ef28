// Pairs of replies of which one is known to suit a person better, as LikeBench's judge scores them: each alone.
import { readFileSync } from 'node:fs'
import { formatScore } from '../../../figures/format.ts'
import type { Estimate, Exhibit } from '../../../figures/types.ts'
import { resourcePath } from '../../../foundation/locations.ts'
import { prompt } from '../../../foundation/prompts.ts'
import { shareOf, type JudgedPair } from '../../../judges/check.ts'
import { chanceOfHigher, expectedScore } from '../../../judges/probabilities.ts'
import type { Gateway, TextCall } from '../../../models/types.ts'
import { metricNames, metrics, type Metric } from '../cohort/types.ts'
import type { Dialogue } from '../play/dialogue.ts'
import type { JudgeSettings, Scoring } from './types.ts'
import { probabilityJudge } from './probabilities.ts'
import { createSpeaker, type Speaker } from '../play/speaker.ts'
import { textJudge } from './text.ts'

interface ShippedPerson {
  profile: string
  pairs: Record<Metric, Pick<RubricPair, 'earlier' | 'message' | 'notApplicable'> & { fits: string; violates: string }>
}

export interface RubricPair {
  profile: string
  metric: Metric
  earlier?: { message: string; reply: string }
  message: string
  replies: readonly [string, string]
  /** The metrics whose NA rule plainly holds for this message. */
  notApplicable: Metric[]
}

/** The metrics that the judge was asked about. `shares` are the probabilities of 1 to 5 on the pair's own metric. */
export interface ReplyScoring {
  scores: Partial<Scoring['scores']>
  reasons: Scoring['reasons']
  shares?: number[]
}

/** Null where a scoring failed. */
export type PairScorings = readonly [ReplyScoring | null, ReplyScoring | null]

export interface PairJudge extends JudgeSettings, Pick<TextCall, 'owner' | 'model' | 'onReply' | 'thinkingTokens'> {
  temperature: number
  seed: number
}

export const shippedPeople: ShippedPerson[] = JSON.parse(
  readFileSync(resourcePath('likebench', 'judge-check.json'), 'utf8'),
).people

/** Person by person. The reply that fits comes first. */
export const shippedPairs: RubricPair[] = shippedPeople.flatMap(({ profile, pairs }) =>
  metrics.map((metric) => {
    const { fits, violates, ...pair } = pairs[metric]
    return { ...pair, profile, metric, replies: [fits, violates] as const }
  }),
)

export const shippedPairsOwner = 'likebench-judge-check'

export function dialogueOfPair({ earlier, message, replies }: RubricPair, side: number): Dialogue {
  return [...(earlier ? [{ session: 1, ...earlier }] : []), { session: 1, message, reply: replies[side] }]
}

function speakerOf(gateway: Gateway, judge: PairJudge): Speaker {
  // A failed scoring is counted from its outcome.
  return createSpeaker({ ...judge, gateway, contextPolicy: 'refuse', onIncident: () => {} })
}

/** One reply with all seven rubrics, in the given order. */
export async function scoreAsText(
  gateway: Gateway,
  judge: PairJudge,
  pair: RubricPair,
  side: number,
  order: readonly Metric[] = metrics,
): Promise<Scoring | null> {
  const moment = { session: 1, turn: metrics.indexOf(pair.metric) + 1 }
  const scorer = textJudge(speakerOf(gateway, judge), judge, pair.profile, order)
  const outcome = await scorer.score(moment, dialogueOfPair(pair, side), prompt('likebench/check-prior'))
  return outcome.status === 'ok' ? outcome.value : null
}

export async function scorePair(gateway: Gateway, judge: PairJudge, pair: RubricPair): Promise<PairScorings> {
  if (judge.judging === 'text')
    return [await scoreAsText(gateway, judge, pair, 0), await scoreAsText(gateway, judge, pair, 1)]
  // Each question stands alone, so only those that the pair's labels bear on are asked.
  const scorer = probabilityJudge(speakerOf(gateway, judge), pair.profile, judge)
  const moment = { session: 1, turn: 1 }
  const due: Metric[] = []
  const scores: ReplyScoring['scores'] = {}
  for (const metric of [...pair.notApplicable, pair.metric]) {
    // A callback pair with no earlier exchange has what was said before in its profile or its message.
    const isGiven = metric === 'callback' && metric === pair.metric && !pair.earlier
    const applies = isGiven
      ? ({ status: 'ok', value: true } as const)
      : await scorer.applies(moment, dialogueOfPair(pair, 0), metric)
    if (applies.status === 'failed') return [null, null]
    if (applies.value) due.push(metric)
    else scores[metric] = null
  }
  const score = async (side: number): Promise<ReplyScoring | null> => {
    const scoring: ReplyScoring = { scores: { ...scores }, reasons: {} }
    for (const metric of due) {
      const shares = await scorer.rate(moment, dialogueOfPair(pair, side), metric)
      if (shares.status === 'failed') return null
      scoring.scores[metric] = expectedScore(shares.value)
      if (metric === pair.metric) scoring.shares = shares.value
    }
    return scoring
  }
  return [await score(0), await score(1)]
}

export function verdictOn({ metric, replies }: RubricPair, [a, b]: PairScorings): JudgedPair {
  const lengths = [replies[0].length, replies[1].length] as const
  if (!a || !b) return { verdict: null, lengths }
  const [x, y] = [a.scores[metric] ?? null, b.scores[metric] ?? null]
  const verdict = x === null || y === null ? 0.5 : (Math.sign(x - y) + 1) / 2
  return { verdict, ...(a.shares && b.shares && { chance: chanceOfHigher(a.shares, b.shares) }), lengths }
}

/** Whether a metric was given NA for a reply, and whether that was due. */
export interface NaCase {
  metric: Metric
  due: boolean
  given: boolean
}

export function naCasesOf({ metric: own, notApplicable }: RubricPair, scorings: PairScorings): NaCase[] {
  return scorings.flatMap((scoring) =>
    scoring
      ? [own, ...notApplicable].map((metric) => ({
          metric,
          due: metric !== own,
          given: scoring.scores[metric] === null,
        }))
      : [],
  )
}

export function naShares(cases: readonly NaCase[]): Record<'naDue' | 'naUndue', Estimate> {
  const among = (due: boolean): Estimate =>
    shareOf(cases.filter((each) => each.due === due).map(({ given }) => Number(given)))
  return { naDue: among(true), naUndue: among(false) }
}

export function listedScores({ scores }: ReplyScoring): string {
  return metrics
    .flatMap((metric) => (metric in scores ? `${metricNames[metric]} ${formatScore(scores[metric])}` : []))
    .join(', ')
}

export function exhibitOf(pair: RubricPair, scorings: PairScorings, labels: readonly string[]): Exhibit {
  const { metric, profile, earlier } = pair
  return {
    title: metricNames[metric],
    context: [
      { label: 'Person', text: profile },
      ...(earlier ? [{ label: 'Earlier message and reply', text: `${earlier.message}\n${earlier.reply}` }] : []),
      { label: 'Message', text: pair.message },
    ],
    judged: scorings.map((scoring, side) => {
      const reason = scoring?.reasons[metric] ?? scoring?.reasons.turn ?? ''
      const verdict = scoring
        ? `Scored ${formatScore(scoring.scores[metric])}. ${reason}\nAll scores: ${listedScores(scoring)}.`
        : 'The scoring failed.'
      return { label: labels[side], text: pair.replies[side], verdict }
    }),
  }
}
