import { range } from 'd3'
import type { Estimate, Figure } from '../../figures/types.ts'
import type { Design } from '../design.ts'
import { shareEstimate } from './inference.ts'
import { championShare, measured, pairsOf, selectionOf, valuesOf } from './measures.ts'
import type { ParticipantRecord } from './records.ts'
import { blindScores, blindTested } from './tables.ts'

export function studyFigures(design: Design, records: ParticipantRecord[]): Figure[] {
  const palette = design.conditions.map(({ label }) => label)
  const blind = palette.map((condition) => ({
    ...inPercent(blindScores(records, condition)),
    series: condition,
    category: condition,
    selection: selectionOf(blindTested(records, condition), { condition, phase: 'test' }),
  }))
  const byRound = palette.flatMap((condition) =>
    range(design.rounds).map((round) => {
      const groups = records.map((record) => pairsOf(record, 'adapt', condition).filter((pair) => pair.round === round))
      return {
        ...inPercent(valuesOf(groups, championShare)),
        series: condition,
        x: round + 1,
        selection: selectionOf(measured(records, groups, championShare), {
          condition,
          phase: 'adapt',
          round: round + 1,
        }),
      }
    }),
  )
  const figures: (Figure & { points: unknown[] })[] = [
    {
      kind: 'intervals',
      id: 'blind-test',
      title: 'Adapted reply preferred on held-out prompts',
      caption: `Means over participants (n ≤ ${records.length}) with 95% intervals. At 50% adapting makes no difference.`,
      xLabel: 'Held-out prompts (%)',
      yLabel: 'Condition',
      baseline: 50,
      points: blind.filter(({ n }) => n > 0),
      palette,
    },
    {
      kind: 'lines',
      id: 'champion-by-round',
      title: "The method's favourite confirmed, by round",
      caption: `How often the champion beat its challenger. Means over participants (n ≤ ${records.length}) with 95% intervals.`,
      xLabel: 'Round',
      yLabel: 'Duels won by the champion (%)',
      points: design.rounds > 1 ? byRound.filter(({ n }) => n > 0) : [],
      palette,
    },
  ]
  return figures.filter(({ points }) => points.length > 0)
}

function inPercent(shares: number[]): Estimate {
  const { mean, low, high, n } = shareEstimate(shares)
  return { mean: mean && 100 * mean, low: low && 100 * low, high: high && 100 * high, n }
}
