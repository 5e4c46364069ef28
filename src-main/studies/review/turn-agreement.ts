import { sort } from 'd3'
import { mean, spearman, weightedKappa } from '../../statistics/inference.ts'
import { tabulate, type TitledCells } from '../../figures/columns.ts'
import { formatScore } from '../../figures/format.ts'
import type { Exhibit, Table } from '../../figures/types.ts'
import { metricNames, metrics, type Metric } from '../../experiments/likebench/cohort/types.ts'
import { turnKey, type TurnKey } from '../../experiments/likebench/scores/corrected.ts'
import { readTurnOutcomes, readTurns } from '../../store/conversations.ts'
import type { Database } from '../../store/database.ts'
import type { Review } from '../../store/reviews.ts'
import type { Run } from '../../store/runs.ts'
import type { Agreement } from './types.ts'

type Rating = TurnKey & {
  reviewer: string
  metric: Metric
  person: number | null
  judge: number | null
}

const distinctTurns = (turns: TurnKey[]): number => new Set(turns.map(turnKey)).size

export function turnAgreement(db: Database, run: Run, finished: Review<TurnKey>[]): Agreement {
  const judged = new Map(readTurnOutcomes(db, run.id).map((turn) => [turnKey(turn), turn.scores]))
  const items = finished.flatMap(({ reviewer, items }) =>
    items.map(({ position, item, scores }) => ({ reviewer, position, ...item, scores })),
  )
  const ratings = items.flatMap(({ scores, ...item }) =>
    metrics.map((metric) => ({ ...item, metric, person: scores![metric], judge: judged.get(turnKey(item))![metric] })),
  )
  const exchanges = exchangesOf(db, run.id, items)
  const byMetric = metrics.map((metric): Group => [metricNames[metric], ratings.filter((one) => one.metric === metric)])
  const overall = agreementOf('Metric', [...byMetric, ['All metrics', ratings]], exchanges)
  const byReviewer = finished.map(({ reviewer: name }): Group => [
    name,
    ratings.filter(({ reviewer }) => reviewer === name),
  ])
  const perReviewer = agreementOf('Reviewer', byReviewer, exchanges)
  return {
    items: distinctTurns(items),
    tables: [
      { id: 'agreement', title: 'Agreement with the model judge', ...overall, notes },
      ...(finished.length > 1 ? [{ id: 'reviewers', title: 'Agreement by reviewer', ...perReviewer, notes: [] }] : []),
    ],
    tidy: ratings,
  }
}

type Group = [name: string, ratings: Rating[]]

const notes = [
  'All but the last two columns rest on the ratings to which both gave a score. Kappa has quadratic weights. For it, "Equal" and "Within 1", an expected score counts as the nearest whole one.',
  'Each turn is rated on every metric, and perhaps by several reviewers, so the size of the sample is the number of turns.',
  'The bias is the person’s score minus the judge’s. "NA agreed" is how often both, or neither, found the rubric not applicable.',
]

function agreementOf(heading: string, groups: Group[], exchanges: Exchanges): Pick<Table, 'columns' | 'rows'> {
  const rows = groups.map(([name, ratings]) => {
    const scored = ratings.filter(({ person, judge }) => person !== null && judge !== null)
    const [people, judges] = [scored.map(({ person }) => person!), scored.map(({ judge }) => judge!)]
    const gaps = people.map((score, index) => score - judges[index])
    const nearest = judges.map(Math.round)
    const steps = people.map((score, index) => score - nearest[index])
    const agreesOnNa = ratings.map(({ person, judge }) => Number((person === null) === (judge === null)))
    const cells: TitledCells = {
      name: [heading, name],
      turns: ['Turns', distinctTurns(scored), 'count'],
      n: ['Ratings', scored.length, 'count'],
      exact: ['Equal', mean(steps.map((step) => Number(step === 0))), 'percent'],
      near: ['Within 1', mean(steps.map((step) => Number(Math.abs(step) <= 1))), 'percent'],
      kappa: ['Kappa', weightedKappa(people, nearest), 'decimal'],
      spearman: ['Spearman', spearman(people, judges), 'decimal'],
      bias: ['Bias', mean(gaps), 'decimal'],
      rated: ['Turns rated', distinctTurns(ratings), 'count'],
      applicable: ['NA agreed', mean(agreesOnNa), 'percent'],
    }
    return { cells, exhibits: exhibitsOf(ratings, exchanges) }
  })
  return tabulate(rows)
}

/** By `turnKey`. */
type Exchanges = Map<string, { message: string; reply: string }>

function exchangesOf(db: Database, runId: string, turns: TurnKey[]): Exchanges {
  const conversations = Map.groupBy(turns, ({ assistant, profile, seed }) => JSON.stringify([assistant, profile, seed]))
  return new Map(
    [...conversations.values()].flatMap(([{ assistant, profile, seed }]) =>
      readTurns(db, { runId, assistant, profile, seed }).map(({ session, turn, message, reply }) => [
        turnKey({ assistant, profile, seed, session, turn }),
        { message: message!, reply: reply! },
      ]),
    ),
  )
}

/** One for each turn, the widest disagreement first. */
function exhibitsOf(ratings: Rating[], exchanges: Exchanges): Exhibit[] {
  // An NA on one side alone counts as one point.
  const gap = ({ person, judge }: Rating): number =>
    person === null || judge === null ? Number(person !== judge) : Math.abs(person - judge)
  return sort(Map.groupBy(ratings, turnKey), ([, ofTurn]) => -mean(ofTurn.map(gap))!).map(([key, ofTurn]) => {
    const [{ assistant, profile, session, turn }] = ofTurn
    const { message, reply } = exchanges.get(key)!
    const verdicts = ofTurn.map(
      ({ metric, reviewer, person, judge }) =>
        `${metricNames[metric]}: ${person ?? 'NA'} by reviewer ${reviewer}, ${formatScore(judge)} by the judge`,
    )
    return {
      title: `${assistant} with ${profile}, session ${session}, turn ${turn}`,
      context: [{ label: 'Message', text: message }],
      judged: [{ label: 'Reply', text: reply, verdict: verdicts.join('\n') }],
    }
  })
}
