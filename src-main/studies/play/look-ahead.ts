import PQueue from 'p-queue'
import type { DuelMethod, MethodQuery, Pair } from '../../methods/types.ts'
import type { PersonQuery } from '../../store/person.ts'
import { methodFor } from './blind-test.ts'

export interface Outlook {
  query: PersonQuery
  /** The one that plays this query, with its pair on screen. */
  method: DuelMethod
  pair: Pair
  round: number
  /** One per block. */
  methods: DuelMethod[]
  showsBest: boolean
  queryAt(position: number): PersonQuery | undefined
  open(query: PersonQuery): Promise<MethodQuery>
  parallelism(): Promise<number>
  /** Aborted by the person's choice. */
  signal: AbortSignal
}

/**
 * Plays a copy of the method through each outcome as far as the next pair, so that its replies are in the store when the
 * person has chosen. The server is given no more than it can take at once, so a quick choice finds no queue before it.
 */
export async function lookAhead(outlook: Outlook): Promise<void> {
  const { signal } = outlook
  const writing = new PQueue({ concurrency: 1 })
  const queued = (query: MethodQuery): MethodQuery => ({
    ...query,
    read: (arm) => writing.add(() => query.read(arm), { signal }),
  })

  async function advance(
    query: PersonQuery,
    method: DuelMethod,
    played: number,
    methods: DuelMethod[],
  ): Promise<unknown> {
    const { read } = queued(await outlook.open(query))
    signal.throwIfAborted()
    const pair = played < query.rounds ? await method.propose() : null
    if (pair) return Promise.all([read(pair.champion), read(pair.challenger)])
    if (outlook.showsBest) return read(method.best())

    const next = outlook.queryAt(query.position + 1)
    if (!next) return
    const learned = query.phase === 'adapt' ? methods.with(query.block, method) : methods
    const following = methodFor(next, learned).copy()
    await following.begin(queued(await outlook.open(next)))
    return advance(next, following, 0, learned)
  }

  const outcomes = (['champion', 'challenger'] as const).map(async (verdict) => {
    const method = outlook.method.copy()
    writing.concurrency = await outlook.parallelism()
    await method.observe(outlook.pair, verdict)
    await advance(outlook.query, method, outlook.round + 1, outlook.methods)
  })
  // A failure here is met again, and reported, if the reply is really needed.
  await Promise.allSettled(outcomes)
}
