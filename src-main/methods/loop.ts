import { randomFor } from '../foundation/random.ts'
import { stopwatch } from './stopwatch.ts'
import type {
  Arm,
  DuelMethod,
  Explanation,
  MethodQuery,
  Pair,
  PlayedRound,
  Preference,
  Reasons,
  Verdict,
} from './types.ts'

/** One query to play, as plain data. */
export interface QueryPlan extends Omit<MethodQuery, 'read' | 'untimed'> {
  rounds: number
  /** Rounds played before an interruption. They are replayed, and the judge is not asked again. */
  stored?: PlayedRound[]
  /** Pairs that a person has seen. They are offered again, whatever the method would propose on this back end. */
  shown?: Pair[]
  /** The query has ended before, so it gets no new pair. */
  isOver?: boolean
}

/** What the loop asks of its caller. Each function takes and gives plain data, and is awaited. */
export interface QueryHost {
  read: MethodQuery['read']
  /** The pair is for the caller's records, and not for a judge. `isLast` ends the query after this round. */
  compare(
    duel: { round: number; first: string; second: string },
    pair: Pair,
  ): Promise<Preference & { isLast?: boolean }>
  /** Called for each new round before the next begins, so that it can be stored. */
  onRound?(round: PlayedRound): unknown
  /** Called before each round, also a replayed one, and once after the last. */
  onState?(explanation: Explanation | null, reasons: Reasons | null): unknown
}

export interface PlayedQuery {
  rounds: PlayedRound[]
  returned: Arm
  /** The distinct arms whose responses were read, duelled or returned. */
  paid: Arm[]
}

/** Plays one query's duels. The sides are drawn from the method's `stream`. */
export async function playQuery(
  method: DuelMethod,
  stream: string,
  plan: QueryPlan,
  host: QueryHost,
): Promise<PlayedQuery> {
  const { index, input, embedding, stored = [], shown = [] } = plan
  const paid = new Set<Arm>()
  const read = (arm: Arm): Promise<string | null> => {
    paid.add(arm)
    return host.read(arm)
  }
  const explain = (): unknown => host.onState?.(method.explain?.() ?? null, method.reasons?.() ?? null)
  const watch = stopwatch()
  const untimed = watch.waitFor
  await watch.time(() => method.begin({ index, input, embedding, untimed, read: (arm) => untimed(read(arm)) }))

  const rounds: PlayedRound[] = []
  for (let round = 0; round < plan.rounds; round++) {
    const proposed = await watch.time(() => method.propose())
    const earlier = stored.at(round)
    const next = earlier ?? shown.at(round) ?? (plan.isOver ? null : proposed)
    if (!next) break
    await explain()
    if (earlier) {
      paid.add(earlier.champion).add(earlier.challenger)
      await method.observe(earlier, earlier.verdict, earlier.chance)
      rounds.push(earlier)
      watch.lap()
      continue
    }

    const pair = { champion: next.champion, challenger: next.challenger }
    const championFirst = randomFor(stream, 'sides', index, round)() < 0.5
    const texts = await Promise.all([read(pair.champion), read(pair.challenger)])
    const [first, second] = championFirst ? texts : texts.toReversed()
    const preference: Preference & { isLast?: boolean } =
      first === null || second === null
        ? { choice: 'none', cause: 'a response failed' }
        : await host.compare({ round, first, second }, pair)
    const verdict = verdictOf(preference, championFirst)
    const given = preference.choice === 'none' ? undefined : preference.chance
    const chance = given === undefined || championFirst ? given : 1 - given

    const returned = await watch.time(() => method.observe(pair, verdict, chance).then(() => method.best()))
    const played: PlayedRound = {
      ...pair,
      round,
      championFirst,
      verdict,
      ...(chance !== undefined && { chance }),
      cause: preference.choice === 'none' ? preference.cause : null,
      returned,
      algorithmMilliseconds: watch.lap(),
    }
    await host.onRound?.(played)
    rounds.push(played)
    if (preference.isLast) break
  }
  await explain()
  // A method that stops early may have read more since its last duel.
  const returned = rounds[plan.rounds - 1]?.returned ?? method.best()
  return { rounds, returned, paid: [...paid.add(returned)] }
}

function verdictOf({ choice }: Preference, championFirst: boolean): Verdict {
  if (choice === 'tie' || choice === 'none') return choice
  return (choice === 'first') === championFirst ? 'champion' : 'challenger'
}
