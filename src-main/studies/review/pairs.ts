import { sort } from 'd3'
import { correctedWords, pairKey, pairPopulation } from '../../experiments/duels/scores/corrected.ts'
import { duelSummary } from '../../experiments/duels/scores/summary.ts'
import { tabulate, type TitledCells } from '../../figures/columns.ts'
import type { Exhibit, Table } from '../../figures/types.ts'
import { randomFor } from '../../foundation/random.ts'
import { drawOrder } from '../../reports/random-sample.ts'
import { cohenKappa, mean } from '../../statistics/inference.ts'
import type { Database } from '../../store/database.ts'
import { hasJudgedPair, readPair, type PairKey } from '../../store/judged-pairs.ts'
import type { Review } from '../../store/reviews.ts'
import type { Run } from '../../store/runs.ts'
import type { Agreement, Reviewable } from './types.ts'

export const pairChoices = ['left', 'right', 'tie'] as const
export type PairChoice = (typeof pairChoices)[number]

/** A method's response and the naive one, on random sides. */
export interface PairTask {
  kind: 'pair'
  input: string
  reference: string
  left: string
  right: string
}

type Rating = PairKey & { reviewer: string; person: number; evaluator: number }

const methodSide = (reviewer: string, position: number): PairChoice =>
  randomFor('review side', reviewer, position)() < 0.5 ? 'left' : 'right'

export function winOf(choice: PairChoice, reviewer: string, position: number): number {
  return choice === 'tie' ? 0.5 : Number(choice === methodSide(reviewer, position))
}

export const pairReview: Reviewable<PairKey, PairTask> = {
  item: 'pair',
  words: correctedWords,
  lacking: 'has no win rate to check. Name models.evaluator in its spec, and run that.',
  isJudged: (db, run) => hasJudgedPair(db, run.id),
  draw: (db, run) =>
    drawOrder(pairPopulation(db, run.id)).map(({ condition, dataset, user, label, seed, query }) => ({
      condition,
      dataset,
      user,
      label,
      seed,
      query,
    })),
  task(db, run, item, reviewer, position) {
    const { input, reference, response, naive } = readPair(db, run.id, item)
    const [left, right] = methodSide(reviewer, position) === 'left' ? [response, naive] : [naive, response]
    return { kind: 'pair', input, reference, left, right }
  },
  agreement: pairAgreement,
  corrected: (db, run) => duelSummary(db, run).corrected,
}

function pairAgreement(db: Database, run: Run, finished: Review<PairKey>[]): Agreement {
  const ratings = finished.flatMap(({ reviewer, items }) =>
    items.map(({ item, scores }) => ({
      ...item,
      reviewer,
      person: scores!.win!,
      evaluator: readPair(db, run.id, item).win,
    })),
  )
  function agreementOf(heading: string, groups: [name: string, ratings: Rating[]][]): Pick<Table, 'columns' | 'rows'> {
    const rows = groups.map(([name, own]) => {
      const [people, evaluators] = [own.map(({ person }) => person), own.map(({ evaluator }) => evaluator)]
      const exhibits = exhibitsOf(db, run, own)
      const cells: TitledCells = {
        name: [heading, name],
        pairs: ['Pairs', exhibits.length, 'count'],
        n: ['Choices', own.length, 'count'],
        exact: ['Equal', mean(own.map(({ person, evaluator }) => Number(person === evaluator))), 'percent'],
        kappa: ['Kappa', cohenKappa(people, evaluators), 'decimal'],
        bias: ['Bias', mean(own.map(({ person, evaluator }) => person - evaluator)), 'percent'],
      }
      return { cells, exhibits }
    })
    return tabulate(rows)
  }
  const byMethod = sort(Map.groupBy(ratings, methodName), ([name]) => name)
  const byReviewer = [...Map.groupBy(ratings, ({ reviewer }) => reviewer)]
  return {
    items: new Set(ratings.map(pairKey)).size,
    tables: [
      {
        id: 'agreement',
        title: 'Agreement with the evaluator',
        ...agreementOf('Method', [...byMethod, ['All methods', ratings]]),
        notes: [
          'Each pair is a method’s response and the naive one. Kappa is Cohen’s, over win, tie and loss. The bias is the people’s win rate minus the evaluator’s, on these pairs.',
        ],
      },
      ...(finished.length > 1
        ? [{ id: 'reviewers', title: 'Agreement by reviewer', ...agreementOf('Reviewer', byReviewer), notes: [] }]
        : []),
    ],
    tidy: ratings.map((rating) => ({ ...rating, query: rating.query + 1 })),
  }
}

const methodName = ({ label, condition }: PairKey): string => [label, condition].filter(Boolean).join(', ')
const outcomeOf = (win: number): string => (win === 1 ? 'Wins' : win === 0 ? 'Loses' : 'Ties')

/** One for each pair, the widest disagreement first. */
function exhibitsOf(db: Database, run: Run, ratings: Rating[]): Exhibit[] {
  const gap = ({ person, evaluator }: Rating): number => Math.abs(person - evaluator)
  return sort(Map.groupBy(ratings, pairKey).values(), (ofPair) => -mean(ofPair.map(gap))!).map((ofPair) => {
    const [pair] = ofPair
    const { input, reference, response, naive, win } = readPair(db, run.id, pair)
    const verdicts = ofPair.map(({ reviewer, person }) => `${outcomeOf(person)} with reviewer ${reviewer}`)
    return {
      title: `${methodName(pair)} for ${pair.user} of ${pair.dataset}, query ${pair.query + 1}, seed ${pair.seed}`,
      context: [
        { label: 'Query', text: input },
        { label: 'Reference', text: reference },
      ],
      judged: [
        {
          label: pair.label,
          text: response,
          verdict: [...verdicts, `${outcomeOf(win)} with the evaluator`].join('\n'),
        },
        { label: 'Naive', text: naive, verdict: '' },
      ],
    }
  })
}
