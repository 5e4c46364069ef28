import { cached } from '../../../foundation/cache.ts'
import { boolean, integer, number, text, type DataTable } from '../../../reports/data-tables/table.ts'
import type { Database } from '../../../store/database.ts'
import type { Run } from '../../../store/runs.ts'
import { readRounds, type StoredRound } from '../../../store/trials.ts'
import { cachedScorer } from '../play/scorer.ts'
import { streamOf } from '../play/trial-driver.ts'
import { storedTokenizer } from '../scores/results.ts'
import { hasWinner, originOf, type VerdictOrigin } from '../verdicts.ts'
import { byUser, queryColumns, queryOf, type OfQuery, type StoredUser } from './users.ts'

interface Duel extends OfQuery, VerdictOrigin {
  stored: StoredRound
  /** Unlike the stored one, which is what the method was told, this is a tie wherever only a coin or the order could decide. */
  verdict: StoredRound['verdict']
  response(persona: number): string | null
  rougeL(persona: number): number | null
}

function* duelsOf(db: Database, run: Run, user: StoredUser): Generator<Duel> {
  const { subject, feedback } = user
  const tokenizer = storedTokenizer(db, run, user)
  const scorerOf = cached(subject.queries.length, (query: number) =>
    cachedScorer(subject.queries[query].reference!, tokenizer),
  )
  for (const trial of user.trials) {
    for (const query of subject.queries.keys()) {
      const response = (persona: number): string | null => user.response(query, persona)
      const rougeL = (persona: number): number | null =>
        response(persona) === null ? null : scorerOf(query)(response(persona)!).rougeL.f
      for (const stored of readRounds(db, trial.id, query)) {
        const origin = originOf(stored, feedback, { stream: streamOf(subject, trial), query, rougeL })
        const isLevel = origin.byCoin || response(stored.champion) === response(stored.challenger)
        const verdict = hasWinner(stored) && isLevel ? 'tie' : stored.verdict
        yield { user, trial, query, stored, verdict, ...origin, response, rougeL }
      }
    }
  }
}

export const duelsTable: DataTable = {
  name: 'duels',
  description: 'One row for each round, with both responses and the verdict.',
  read: (db, run) =>
    byUser<Duel>(db, run, (user) => duelsOf(db, run, user), [
      ...queryColumns,
      integer('round', ({ stored }) => stored.round + 1),
      integer('champion', ({ stored }) => stored.champion),
      integer('challenger', ({ stored }) => stored.challenger),
      text('verdict', ({ verdict }) => verdict),
      text('observed', ({ stored }) => stored.verdict),
      boolean('byCoin', ({ byCoin }) => byCoin),
      boolean('reversed', ({ reversed }) => reversed),
      number('chance', ({ stored }) => stored.chance),
      text('cause', ({ stored }) => stored.cause),
      boolean('championFirst', ({ stored }) => stored.championFirst),
      integer('returned', ({ stored }) => stored.returned),
      text('input', (duel) => queryOf(duel).input),
      text('championResponse', ({ stored, response }) => response(stored.champion)),
      text('challengerResponse', ({ stored, response }) => response(stored.challenger)),
      number('championRougeL', ({ stored, rougeL }) => rougeL(stored.champion)),
      number('challengerRougeL', ({ stored, rougeL }) => rougeL(stored.challenger)),
      number('returnedRougeL', ({ stored, rougeL }) => rougeL(stored.returned)),
      number('algorithmMs', ({ stored }) => stored.algorithmMilliseconds),
      number('judgeMs', ({ stored }) => stored.judgeMilliseconds),
    ]),
}

/** No column is called `label` or `completion`, which trainers take for another kind of data set. */
export const preferencesTable: DataTable = {
  name: 'preferences',
  description: 'One row for each duel with a winner, as prompt, chosen and rejected for DPO training.',
  read(db, run) {
    const winner = ({ stored, verdict }: Duel): number => (verdict === 'champion' ? stored.champion : stored.challenger)
    const loser = ({ stored, verdict }: Duel): number => (verdict === 'champion' ? stored.challenger : stored.champion)
    return byUser<Duel>(db, run, (user) => duelsOf(db, run, user).filter(hasWinner), [
      ...queryColumns,
      integer('round', ({ stored }) => stored.round + 1),
      text('prompt', (duel) => queryOf(duel).input),
      text('chosen', (duel) => duel.response(winner(duel))),
      text('rejected', (duel) => duel.response(loser(duel))),
      boolean('reversed', ({ reversed }) => reversed),
    ])
  },
}
