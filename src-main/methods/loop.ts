import { randomFor } from '../foundation/random.ts'
import { stopwatch } from './stopwatch.ts'
import type { Arm, DuelMethod, Judge, MethodQuery, Pair, PlayedRound, Preference, Verdict } from './types.ts'

export interface QueryPlay {
  method: DuelMethod
  query: MethodQuery
  judge: Judge
  rounds: number
  /** The method's stream, from which the sides are drawn. */
  stream: string
  /** Rounds played before an interruption. They are replayed, and the judge is not asked again. */
  stored?: PlayedRound[]
  /** Called once the method has chosen a pair, also in a replayed round. */
  onProposal?: () => void
  /** Called before the judge is asked, when the method may be copied to look ahead. */
  onPair?: (pair: Pair, round: number) => void
  /** Called for each new round before the next begins, so that it can be stored. */
  onRound?: (round: PlayedRound) => void
}

export interface PlayedQuery {
  rounds: PlayedRound[]
  returned: Arm
  /** The distinct arms whose responses were read, duelled or returned. */
  paid: Arm[]
}

/** Plays one query's duels. Experiments, LikeBench assistants and studies with people all run this loop. */
export async function playQuery(play: QueryPlay): Promise<PlayedQuery> {
  const { method, query, judge, stored = [] } = play
  const paid = new Set<Arm>()
  const read = (arm: Arm): Promise<string | null> => {
    paid.add(arm)
    return query.read(arm)
  }
  const watch = stopwatch()
  await watch.time(() => method.begin({ ...query, read: (arm) => watch.waitFor(read(arm)) }))

  const rounds: PlayedRound[] = []
  for (let round = 0; round < play.rounds; round++) {
    const proposed = await watch.time(() => method.propose())
    const earlier = stored.at(round)
    if (earlier ?? proposed) play.onProposal?.()
    if (earlier) {
      paid.add(earlier.champion).add(earlier.challenger)
      await method.observe(earlier, earlier.verdict, earlier.chance)
      rounds.push(earlier)
      watch.lap()
      continue
    }
    if (!proposed) break

    const pair = { champion: proposed.champion, challenger: proposed.challenger }
    const championFirst = randomFor(play.stream, 'sides', query.index, round)() < 0.5
    const texts = await Promise.all([read(pair.champion), read(pair.challenger)])
    const [first, second] = championFirst ? texts : texts.toReversed()
    play.onPair?.(pair, round)
    const preference: Preference =
      first === null || second === null
        ? { choice: 'none', cause: 'a response failed' }
        : await judge.compare({ round, first, second })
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
    play.onRound?.(played)
    rounds.push(played)
  }
  // A method that stops early may have read more since its last duel.
  const returned = rounds[play.rounds - 1]?.returned ?? method.best()
  return { rounds, returned, paid: [...paid.add(returned)] }
}

function verdictOf({ choice }: Preference, championFirst: boolean): Verdict {
  if (choice === 'tie' || choice === 'none') return choice
  return (choice === 'first') === championFirst ? 'champion' : 'challenger'
}
