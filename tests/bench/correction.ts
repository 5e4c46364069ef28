import { simulateReviews } from '../support/simulated-review.ts'

const setUps = [
  { profiles: 50, sessions: 10, turns: 5, ratings: 30 },
  { profiles: 50, sessions: 10, turns: 5, ratings: 10 },
  { profiles: 10, sessions: 10, turns: 5, ratings: 30 },
  { profiles: 6, sessions: 3, turns: 2, ratings: 10 },
]

/** How often corrected intervals cover the truth, and how much narrower they are than those of the ratings alone. */
export async function correction(): Promise<Record<string, number>> {
  return Object.fromEntries(
    setUps.flatMap((setUp) =>
      Object.entries(simulateReviews(setUp, 2000)).flatMap(([measure, { coverage, narrowing }]) => {
        const name = `profiles${setUp.profiles}Ratings${setUp.ratings}.${measure}`
        return [
          [`${name}Coverage`, coverage],
          [`${name}Narrowing`, narrowing],
        ]
      }),
    ),
  )
}
