import type { Win } from './explorer/bradley-terry.ts'
import type { Arm, Pair, Verdict } from './types.ts'

/** The rounds of one query so far. `share` is the champion's part of the win, where a soft verdict gave it. */
export interface QueryRecord {
  index: number
  rounds: (Pair & { verdict: Verdict; share?: number })[]
}

/** The champion's share of the win. */
export const outcomes: Record<Exclude<Verdict, 'none'>, number> = { champion: 1, tie: 0.5, challenger: 0 }

export function withRound(
  { index, rounds }: QueryRecord,
  { champion, challenger }: Pair,
  verdict: Verdict,
  share?: number,
): QueryRecord {
  return { index, rounds: [...rounds, { champion, challenger, verdict, share }] }
}

export function winsOf({ rounds }: QueryRecord): Win[] {
  return rounds.flatMap(({ champion, challenger, verdict, share }) =>
    verdict === 'none'
      ? []
      : [
          { winner: champion, loser: challenger, count: share ?? outcomes[verdict] },
          { winner: challenger, loser: champion, count: 1 - (share ?? outcomes[verdict]) },
        ].filter(({ count }) => count > 0),
  )
}

/** The arms that may meet the champion, in order: all others but those whose duel with it ended with no verdict. */
export function challengersOf({ rounds }: QueryRecord, champion: Arm, arms: number): Arm[] {
  const barred = new Set([champion])
  for (const round of rounds) {
    if (round.verdict === 'none' && (round.champion === champion || round.challenger === champion)) {
      barred.add(round.champion).add(round.challenger)
    }
  }
  return [...Array(arms).keys()].filter((arm) => !barred.has(arm))
}
