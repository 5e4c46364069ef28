// A judge's figures beside people's and the corrected ones, for likability and win rates alike.
import { sum } from 'd3'
import { tabulate } from '../figures/columns.ts'
import { counted, type Format } from '../figures/format.ts'
import { isSignificant } from '../figures/marks.ts'
import type { Estimate, Figure, Selection, Table } from '../figures/types.ts'
import type { Correction } from '../statistics/prediction-powered.ts'
import type { SampleRatings } from './random-sample.ts'

export interface CorrectedMean {
  label: string
  /** Only for duels, and empty with no sweep. */
  condition?: string
  judge: Estimate
  people: Estimate
  corrected: Estimate
  /** The judge's weight in each mean, from 0 to 1. */
  lambdas: number[]
  /** The turns or pairs of this row that people scored. */
  ratings: number
  /** The size of a further review that would halve the corrected interval. Null without one, or if no review would. */
  moreRatingsToHalve: number | null
}

export interface CorrectedDifference extends CorrectedMean {
  against: string
  p: number | null
  adjustedP: number | null
}

export interface Corrected {
  reviewers: string[]
  means: CorrectedMean[]
  differences: CorrectedDifference[]
}

/** What a kind of run calls the things in these tables. */
export interface CorrectedWords {
  measure: string
  /** Such as "1 to 5". */
  scale: string
  format: Format
  subject: 'Assistant' | 'Method'
  judge: 'Judge' | 'Evaluator'
  unit: 'profile' | 'user'
  item: 'turn' | 'pair'
  selectionOf(row: CorrectedMean | CorrectedDifference): Selection
}

const nothing: Estimate = { mean: null, low: null, high: null, n: 0 }

export function besideJudge(
  judge: Estimate,
  correction: Correction | null,
  { groups }: Pick<SampleRatings<never>, 'groups'>,
): Omit<CorrectedMean, 'label'> {
  const { people = nothing, corrected = nothing, lambdas = [], ratings = 0, moreToHalve = null } = correction ?? {}
  return { judge, people, corrected, lambdas, ratings, moreRatingsToHalve: moreToHalve && moreToHalve * groups }
}

export function correctedTables(result: Corrected | null, words: CorrectedWords): Table[] {
  if (!result) return []
  const { reviewers, means, differences } = result
  const { measure, unit, item, format } = words
  const rowOf = (row: CorrectedMean | CorrectedDifference): Parameters<typeof tabulate>[0][number] => ({
    cells: {
      ...(row.condition && { condition: ['Condition', row.condition] }),
      label: [words.subject, row.label],
      judge: [words.judge, row.judge, format],
      people: ['People alone', row.people, format],
      corrected: ['Corrected', row.corrected, format],
      ...('adjustedP' in row && { adjustedP: ['p (Holm)', row.adjustedP, 'p'] }),
      units: [unit === 'user' ? 'Users' : 'Profiles', row.judge.n, 'count'],
      ratings: ['Rated', row.ratings, 'count'],
      more: ['More to halve', row.moreRatingsToHalve ?? (row.corrected.low === null ? null : `More ${unit}s`), 'count'],
    },
    significant: 'adjustedP' in row && isSignificant(row.adjustedP) ? ['corrected'] : [],
    selection: words.selectionOf(row),
  })
  const rated = counted(
    sum(means, ({ ratings }) => ratings),
    item,
  )
  const notes = [
    `People rated a random sample of ${rated} blind, in ${counted(reviewers.length, 'review')}. "Corrected" estimates what they would give on average to all ${item}s, by prediction-powered inference (PPI++).`,
    `Intervals are 95%, with the ${unit} as the unit, and need ratings from two ${unit}s${unit === 'user' ? ', and from each data set' : ''}. The ${words.judge.toLowerCase()}'s own leaves out its bias, so it can be the narrowest.`,
    `"More to halve" is about how many new ${item}s a further review needs to halve the corrected interval. "More ${unit}s" means that rating every ${item} would not.`,
  ]
  const tables = [
    {
      id: 'corrected',
      title: `${measure} corrected by people`,
      caption: `${measure} by the model ${words.judge.toLowerCase()}, by people alone, and corrected by people's ratings`,
      ...tabulate(means.map(rowOf)),
      notes,
    },
    {
      id: 'corrected-differences',
      title: `${measure} against ${differences[0]?.against}, corrected by people`,
      caption: `Differences from ${differences[0]?.against} in ${measure.toLowerCase()}, by the model ${words.judge.toLowerCase()}, by people alone, and corrected by people's ratings`,
      ...tabulate(differences.map(rowOf)),
      notes: [
        `Each minus ${differences[0]?.against}, paired on ${unit}s. The p is that of the corrected difference, and a star marks p < 0.05 after Holm’s correction.`,
        ...notes,
      ],
    },
  ]
  return tables.filter(({ rows }) => rows.length > 0)
}

export function correctedFigures(result: Corrected | null, words: CorrectedWords): Figure[] {
  if (!result) return []
  const { measure, unit, item } = words
  const series = { judge: words.judge, people: 'People alone', corrected: 'Corrected' }
  return [
    {
      kind: 'intervals',
      id: 'corrected-scores',
      title: `${measure} by the ${words.judge.toLowerCase()}, by people, and corrected`,
      caption: `Means with 95% intervals, with the ${unit} as the unit. People rated ${counted(
        sum(result.means, ({ ratings }) => ratings),
        `random ${item}`,
      )} blind, and the correction is by PPI++.`,
      xLabel: `${measure} (${words.scale})`,
      yLabel: '',
      points: result.means.flatMap((row) =>
        Object.entries(series).map(([key, name]) => ({
          ...row[key as keyof typeof series],
          series: name,
          category: [row.label, row.condition].filter(Boolean).join(', '),
          ...(key === 'judge' && { selection: words.selectionOf(row) }),
        })),
      ),
    },
  ]
}

/** Adds the corrected figure to a report's first table, which is all that the terminal shows. */
export function withCorrected(table: Table, result: Corrected | null, words: CorrectedWords): Table {
  if (!result) return table
  const rowOf = (selection: Selection = {}): CorrectedMean | undefined =>
    result.means.find((row) =>
      Object.entries(words.selectionOf(row)).every(([key, value]) => key === 'metric' || selection[key] === value),
    )
  return {
    ...table,
    columns: [
      ...table.columns,
      { key: 'corrected', title: `${words.measure}, corrected by people`, format: words.format },
    ],
    rows: table.rows.map((row) => {
      const own = rowOf(row.selection)
      return own ? { ...row, cells: { ...row.cells, corrected: own.corrected } } : row
    }),
  }
}
