import type { Arm, Reason, Reasons } from './types.ts'

/** A score that only the candidates have. */
export function scoreAmong(
  arms: number,
  candidates: Iterable<Arm>,
  title: string,
  scoreOf: (arm: Arm) => number,
): NonNullable<Reason['score']> {
  const values = Array<number | null>(arms).fill(null)
  for (const arm of candidates) values[arm] = scoreOf(arm)
  return { title, values }
}

/** For a method whose champion and answer are the favourite of its utility network. */
export function networkReasons(utility: ArrayLike<number>): Reasons {
  const reason = {
    rule: 'The utility network, trained on the duels so far, rates it highest for this query.',
    score: { title: 'Learned utility', values: Array.from(utility) },
  }
  return { champion: reason, returned: reason }
}
