// Likability corrected by people's blind ratings of a random sample of turns.
import { besideJudge, type Corrected, type CorrectedWords } from '../../../reports/corrected.ts'
import { sampleRatings, type Population } from '../../../reports/random-sample.ts'
import { corrected } from '../../../statistics/comparisons.ts'
import {
  correctedDifference,
  correctedMean,
  nestedWeights,
  type JudgedItem,
} from '../../../statistics/prediction-powered.ts'
import type { Keyed, Moment, TurnOutcome } from '../../../store/conversations.ts'
import { isFinished, type Review } from '../../../store/reviews.ts'
import { turnScore } from './likability.ts'
import type { AssistantSummary, Comparison } from './summary.ts'

export type TurnKey = Keyed<Moment>
type JudgedTurn = Keyed<Pick<TurnOutcome, 'session' | 'turn' | 'scores'>>

export const correctedWords: CorrectedWords = {
  measure: 'Likability',
  scale: '1 to 5',
  format: 'decimal',
  subject: 'Assistant',
  judge: 'Judge',
  unit: 'profile',
  item: 'turn',
  selectionOf: (row) => ({ assistant: row.label, ...('against' in row && { against: row.against }) }),
}

const scale = { least: 1, most: 5 }

export function turnKey({ assistant, profile, seed, session, turn }: TurnKey): string {
  return `${assistant}\n${profile}\n${seed} ${session} ${turn}`
}

/** Give it a run's turns in the store's order, on which the draw depends. */
export function turnPopulation(turns: JudgedTurn[]): Population<TurnKey> {
  return { items: turns.filter(({ scores }) => scores), groupOf: ({ assistant }) => assistant, keyOf: turnKey }
}

/** The judge's own figures are passed in, so that they are those of the rest of the report. */
export function correctedLikability(
  turns: JudgedTurn[],
  reviews: Review<TurnKey>[],
  summaries: Pick<AssistantSummary, 'label' | 'likability'>[],
  comparisons: Pick<Comparison, 'label' | 'against' | 'difference'>[],
): Corrected | null {
  if (!reviews.some(isFinished)) return null
  const sample = sampleRatings(turnPopulation(turns), reviews, (scores) => turnScore({ scores }))
  const { reviewers } = sample
  if (reviewers.length === 0) return null

  const scored = turns.flatMap((turn) => {
    const judge = turnScore(turn)
    return judge === null ? [] : { turn, judge }
  })
  const byAssistant = Map.groupBy(scored, ({ turn }) => turn.assistant)
  const levels = (['profile', 'seed', 'session'] as const).map((key) => (one: (typeof scored)[number]) => one.turn[key])
  const items = new Map(
    summaries.map(({ label }) => [
      label,
      nestedWeights(byAssistant.get(label) ?? [], ...levels).map(([{ turn, judge }, weight]): JudgedItem => ({
        unit: turn.profile,
        weight,
        judge,
        people: sample.scoreOf(turn),
      })),
    ]),
  )
  const means = summaries.map(({ label, likability }) => ({
    label,
    ...besideJudge(likability, correctedMean(items.get(label)!, scale), sample),
  }))
  const differences = comparisons.map(({ label, against, difference }) => {
    const sides = [label, against].map((name) => items.get(name)!)
    const [ownUnits, baseUnits] = sides.map((side) => new Set(side.map(({ unit }) => unit)))
    const [own, base] = sides.map((side) => side.filter(({ unit }) => ownUnits.has(unit) && baseUnits.has(unit)))
    const correction = correctedDifference(own, base, scale)
    return { label, against, ...besideJudge(difference, correction, sample), p: correction?.p ?? null }
  })
  return { reviewers, means, differences: corrected(differences) }
}
