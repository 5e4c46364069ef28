import { scoreAmong } from '../reasons.ts'
import type { Reason, Reasons } from '../types.ts'
import { pairings, type Contest } from './contest.ts'
import { expectedImprovement } from './gaussian.ts'

/** Only the responses that Scout has read are candidates. */
export function reasonsOf(contest: Contest, arms: number): Reasons {
  const { entrants, utilities } = contest
  const among = (positions: number[], title: string, scoreOf: (position: number) => number): Reason['score'] => {
    const scores = new Map(positions.map((position) => [entrants[position].arm, scoreOf(position)]))
    return scoreAmong(arms, scores.keys(), title, (arm) => scores.get(arm)!)
  }
  const utility = (positions: number[]): Reason['score'] =>
    among(positions, 'Expected utility', (position) => utilities.mean[position])
  const open = [...pairings(contest)]
  const read = `Of the ${entrants.length} responses that Scout has read`
  return {
    returned: { rule: `${read}, it has the highest expected utility.`, score: utility([...entrants.keys()]) },
    ...(open.length > 0 && {
      champion: {
        rule: `${read}, it has the highest expected utility among those with a rival left to meet.`,
        score: utility(open.map(({ first }) => first)),
      },
      challenger: {
        rule: 'Of the responses that have not met the champion, it has the highest expected improvement over it. An uncertain response can thus come before a better-rated one.',
        score: among(open[0].rivals, 'Expected improvement', (rival) =>
          expectedImprovement(utilities, rival, open[0].first),
        ),
      },
    }),
  }
}
