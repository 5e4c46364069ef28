import PQueue from 'p-queue'
import type { Driver, DriverQuery, MethodSetup } from '../../methods/driver.ts'
import type { Pair, Preference } from '../../methods/types.ts'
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
import { saveDocument, readDocument } from './documents.ts'
import { choosePool } from './pool.ts'
import { replyWriter } from './replies.ts'
import { historyOf, openingOf } from './writing.ts'

export interface PairToShow {
  duel: DuelKey & Pair
  left: string
  right: string
  /** Prepares what follows either choice, until the signal is aborted. */
  prepare?(signal: AbortSignal): Promise<void>
}

/** Only a model, in a rehearsal, can fail to answer. */
export type ChoiceOrFailure = Choice | 'failed'

export interface Player {
  /** Plays the queries that it has not played yet. Stored choices are replayed, and the person is asked for the rest. */
  playOn(): Promise<void>
}

const preferences: Record<ChoiceOrFailure, Preference> = {
  left: { choice: 'first' },
  right: { choice: 'second' },
  tie: { choice: 'tie' },
  skip: { choice: 'none', cause: 'skipped' },
  failed: { choice: 'none', cause: 'no answer' },
}

export async function createPlayer(
  db: Database,
  gateway: Gateway,
  startDriver: (setups: MethodSetup[]) => Promise<Driver>,
  ask: (shownPair: PairToShow) => Promise<ChoiceOrFailure>,
  progress: ReportProgress,
): Promise<Player> {
  const protocol = readDocument(db, 'course')!
  const { owner, models, showsBest } = protocol
  // Chats can be imported later, so the methods go without them, and replay as they first played.
  const writing = historyOf(readDocument(db, 'writing') ?? '')
  const history = [...writing, ...(readDocument(db, 'importedChats') ?? []).map(openingOf)]
  if (!readDocument(db, 'pool')) saveDocument(db, 'pool', await choosePool(gateway, protocol, history, progress))
  const pool = readDocument(db, 'pool')!
  const personas = await gateway.embed({ owner, purpose: 'embedding', model: models.embedder, texts: pool.personas })
  const driver = await startDriver(
    protocol.methods.map((choice, block) => ({
      choice,
      context: { personas, history: writing, rounds: protocol.rounds, stream: `${owner}/${block}` },
    })),
  )
  const read = replyWriter({ db, gateway, protocol, pool, history, progress })
  const queryAt = (position: number): PersonQuery | undefined => findQuery(db, position)

  async function planOf({ position, block, phase, input, rounds, returned }: PersonQuery): Promise<DriverQuery> {
    const call = { owner, purpose: 'embedding', model: models.embedder, texts: [input], areQueries: true }
    const [embedding] = await gateway.embed(call)
    return {
      index: position,
      input,
      embedding,
      rounds,
      showsBest,
      method: block,
      heldOutAgainst: phase === 'test' ? naivePersona : undefined,
      shown: readDuels(db, position),
      isOver: returned !== null,
    }
  }

  /** The server is given no more than it can take at once, so that a quick choice finds no queue before it. */
  async function prepare(signal: AbortSignal): Promise<void> {
    const replies = new PQueue({ concurrency: await gateway.parallelism(models.generator) })
    signal.throwIfAborted()
    const plans: DriverQuery[] = []
    await driver.lookAhead({
      async query(position) {
        const query = queryAt(position)
        if (query) plans[position] ??= await planOf(query)
        signal.throwIfAborted()
        return plans[position]
      },
      read: (position, arm) => replies.add(() => read(plans[position], arm), { signal }),
    })
  }

  async function play(query: PersonQuery): Promise<void> {
    const { position } = query
    const shown = readDuels(db, position)
    const plan = await planOf(query)
    const { returned, paid } = await driver.play(plan, {
      read: (arm) => read(plan, arm),
      async compare({ round, first, second }, pair) {
        const shownPair = { duel: { query: position, round, ...pair }, left: first, right: second }
        const choice = shown.at(round)?.choice ?? (await ask({ ...shownPair, ...(protocol.lookAhead && { prepare }) }))
        // The person may have asked for no more pairs.
        return { ...preferences[choice], isLast: round + 1 >= queryAt(position)!.rounds }
      },
      onRound: ({ round, champion, challenger, championFirst, verdict }) =>
        saveVerdict(db, { query: position, round, champion, challenger, championLeft: championFirst, verdict }),
    })
    if (showsBest) await read(plan, query.generations === null ? returned : query.returned!)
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
