import { playQuery } from '../../methods/loop.ts'
import { createMethod } from '../../methods/method-choice.ts'
import type { DuelMethod, Pair, Preference } from '../../methods/types.ts'
import { InputError } from '../../foundation/errors.ts'
import type { ReportProgress } from '../../foundation/progress.ts'
import type { Gateway } from '../../models/types.ts'
import type { Database } from '../../store/database.ts'
import {
  findQuery,
  finishQuery,
  readDuels,
  readQueries,
  saveVerdict,
  type Choice,
  type DuelKey,
  type PersonQuery,
} from '../../store/person.ts'
import { naivePersona } from '../../store/subjects.ts'
import { methodFor } from './blind-test.ts'
import { keep, kept } from './course.ts'
import { lookAhead } from './look-ahead.ts'
import { choosePool } from './pool.ts'
import { queryOpener } from './replies.ts'
import { historyOf } from './writing.ts'

export interface Question {
  duel: DuelKey & Pair
  left: string
  right: string
  /** Prepares what follows either choice, until the signal is aborted. It never rejects. */
  prepare(signal: AbortSignal): Promise<void>
}

/** Only a model, in a rehearsal, can fail to answer. */
export type Answer = Choice | 'failed'

export interface Player {
  /** Plays the queries that it has not played yet. Stored choices are replayed, and the person is asked for the rest. */
  playOn(): Promise<void>
}

const preferences: Record<Answer, Preference> = {
  left: { choice: 'first' },
  right: { choice: 'second' },
  tie: { choice: 'tie' },
  skip: { choice: 'none', cause: 'skipped' },
  failed: { choice: 'none', cause: 'no answer' },
}

export async function createPlayer(
  db: Database,
  gateway: Gateway,
  ask: (question: Question) => Promise<Answer>,
  progress: ReportProgress,
): Promise<Player> {
  const course = kept(db, 'course')!
  const { owner, models, showsBest } = course
  const history = historyOf(kept(db, 'writing') ?? '')
  if (!kept(db, 'pool')) keep(db, 'pool', await choosePool(gateway, course, history, progress))
  const pool = kept(db, 'pool')!
  const personas = await gateway.embed({ owner, purpose: 'embedding', model: models.embedder, texts: pool.personas })
  const streamOf = (block: number): string => `${owner}/${block}`
  const methods = await Promise.all(
    course.methods.map((choice, block) =>
      createMethod(choice, { personas, history, rounds: course.rounds, stream: streamOf(block) }),
    ),
  )
  const open = queryOpener({ db, gateway, course, pool, history, progress })
  const queryAt = (position: number): PersonQuery | undefined => findQuery(db, position)
  const parallelism = (): Promise<number> => gateway.parallelism(models.generator)

  async function play(query: PersonQuery): Promise<void> {
    const { position } = query
    const method = methodFor(query, methods)
    const shown = readDuels(db, position)
    const opened = await open(query)
    let pair: Pair
    const { returned, paid } = await playQuery({
      method: resuming(method, shown, () => queryAt(position)!),
      query: opened,
      rounds: query.rounds,
      stream: streamOf(query.block),
      onPair: (next) => void (pair = next),
      judge: {
        async compare({ round, first, second }) {
          const outlook = { query, method, pair, round, methods, showsBest, queryAt, open, parallelism }
          const prepare = async (signal: AbortSignal): Promise<void> => {
            if (course.lookAhead) await lookAhead({ ...outlook, signal })
          }
          const duel = { query: position, round, ...pair }
          return preferences[shown.at(round)?.choice ?? (await ask({ duel, left: first, right: second, prepare }))]
        },
      },
      onRound: ({ round, champion, challenger, championFirst, verdict }) =>
        saveVerdict(db, { query: position, round, champion, challenger, championLeft: championFirst, verdict }),
    })
    if (showsBest) await opened.read(query.returned ?? returned)
    finishQuery(db, position, returned, paid.filter((arm) => arm !== naivePersona).length)
  }

  let played = 0
  return {
    async playOn() {
      for (let query = queryAt(played); query; query = queryAt(++played)) await play(query)
      const wasShown = ({ position }: PersonQuery): boolean =>
        readDuels(db, position).some(({ showings }) => showings > 0)
      if (!showsBest && !readQueries(db).some(wasShown))
        throw new InputError(
          `Every pair had a failed reply, so none was shown. Try another generator than ${models.generator}.`,
        )
    },
  }
}

/**
 * Offers again each pair that has been shown, answered or not, whatever the method would propose on this back end or with
 * this embedder. A query that is over gets no new pair.
 */
function resuming(method: DuelMethod, shown: Pair[], stored: () => PersonQuery): DuelMethod {
  let round = 0
  return {
    ...method,
    async propose() {
      const { rounds, returned } = stored()
      if (round >= rounds) return null
      const proposed = await method.propose()
      return shown.at(round++) ?? (returned === null ? proposed : null)
    },
  }
}
