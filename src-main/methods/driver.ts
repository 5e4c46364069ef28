import { loadBackend } from './backend/index.ts'
import type { Backend } from './backend/loaded.ts'
import { playQuery, type PlayedQuery, type QueryHost, type QueryPlan } from './loop.ts'
import { createMethod, duelMethodNamed, type MethodChoice } from './method-choice.ts'
import { withShuffledPool } from './shuffle.ts'
import type { Arm, DuelMethod, MethodContext, Pair } from './types.ts'

export interface MethodSetup {
  choice: Pick<MethodChoice, 'name' | 'options'>
  context: MethodContext
  /** For a pool that the caller has not shuffled. */
  shuffle?: boolean
  /** Makes a method that is not built in. Such a set-up cannot go to another process. */
  create?(context: MethodContext): Promise<DuelMethod>
}

export interface DriverQuery extends QueryPlan {
  /** Which of the driver's methods plays it. By default the first. */
  method?: number
  /** Makes it a blind test: the method's best meets this arm, and nothing is learned. */
  heldOutAgainst?: Arm
  /** Whether the caller goes on to read the returned arm's response. */
  showsBest?: boolean
}

/** A look-ahead is stopped by rejecting these. */
export interface LookAheadHost {
  /** Undefined past the last query. */
  query(index: number): Promise<DriverQuery | undefined>
  read(index: number, arm: Arm): Promise<string | null>
}

/**
 * One user's methods, playing that user's queries in order. Duel runs, LikeBench and studies all use methods through it.
 * Only plain data goes in and out, also through the hosts' functions, so a driver can run in another process.
 */
export interface Driver {
  ranOn: Backend | null
  play(query: DriverQuery, host: QueryHost): Promise<PlayedQuery>
  /** While a pair is being compared, reads the responses that would be needed next after either verdict, if it can. */
  lookAhead(host: LookAheadHost): Promise<void>
}

export async function startDriver(setups: MethodSetup[]): Promise<Driver> {
  const methods = await Promise.all(
    setups.map(({ choice, context, shuffle, create = (given) => createMethod(choice, given) }) =>
      shuffle ? withShuffledPool(context, create) : create(context),
    ),
  )
  let pending: { index: number; method: DuelMethod; pair: Pair; round: number } | undefined

  return {
    ranOn: setups.some(({ choice }) => duelMethodNamed(choice.name)?.neural) ? await loadBackend() : null,
    play(query, host) {
      const method = methodFor(query, methods)
      return playQuery(method, setups[query.method ?? 0].context.stream, query, {
        ...host,
        compare(duel, pair) {
          pending = { index: query.index, method, pair, round: duel.round }
          return host.compare(duel, pair)
        },
      })
    },
    async lookAhead(host) {
      const { index, method, pair, round } = pending!
      const outcomes = (['champion', 'challenger'] as const).map(async (verdict) => {
        const copy = method.copy()
        await copy.observe(pair, verdict)
        await readNextPair(host, index, copy, round + 1, methods)
      })
      await Promise.allSettled(outcomes)
    },
  }
}

/** Plays a copy of a method as far as its next pair, which may belong to a later query and to another method. */
async function readNextPair(
  host: LookAheadHost,
  index: number,
  copy: DuelMethod,
  played: number,
  methods: DuelMethod[],
): Promise<unknown> {
  const query = (await host.query(index))!
  const pair = played < query.rounds ? await copy.propose() : null
  if (pair) return Promise.all([host.read(index, pair.champion), host.read(index, pair.challenger)])
  if (query.showsBest) return host.read(index, copy.best())

  const next = await host.query(index + 1)
  if (!next) return
  const learned = query.heldOutAgainst === undefined ? methods.with(query.method ?? 0, copy) : methods
  const following = methodFor(next, learned).copy()
  const { input, embedding } = next
  await following.begin({ index: next.index, input, embedding, read: (arm) => host.read(next.index, arm) })
  return readNextPair(host, next.index, following, 0, learned)
}

function methodFor({ method = 0, heldOutAgainst }: DriverQuery, methods: DuelMethod[]): DuelMethod {
  return heldOutAgainst === undefined ? methods[method] : blindTest(methods[method].copy(), heldOutAgainst)
}

function blindTest(method: DuelMethod, challenger: Arm): DuelMethod {
  return {
    begin: (query) => method.begin(query),
    propose: async () => ({ champion: method.best(), challenger }),
    observe: async () => {},
    best: () => method.best(),
    copy: () => blindTest(method.copy(), challenger),
  }
}
