import type { Variances } from './reputation.ts'

/** The constants that depend on how many verdicts there are, and on who gives them. */
export interface Tuning {
  /** The history counts through features of each response, or through where the ideal answer is taken to lie. */
  history: 'features' | 'voice'
  /** The variance of the ideal answer's own wording. The more there is, the more a duel outweighs the consensus. */
  ownWording: number
  /** Standard deviations added to a forecast. Only the best response read counts, so uncertainty is worth much. */
  optimism: number
  /** The prior chance that the judge goes by length and layout, and not by an ideal answer. */
  formChance: number
  variances: Variances
}

/** With duels enough for every query. */
export const ample: Tuning = {
  history: 'features',
  ownWording: 2,
  optimism: 3,
  formChance: 0.1,
  variances: { lasting: { shared: 0.12, own: 0.01 }, passing: { shared: 0.1, own: 0.07 }, queryLevel: 0.3 },
}

/** With a budget, so that more must come from reading. */
export const sparing: Tuning = {
  ...ample,
  history: 'voice',
  ownWording: 0.5,
  optimism: 2,
  variances: { ...ample.variances, passing: { shared: 0.05, own: 0.07 } },
}

/** For a person, who has no reference in mind, and personas whose embeddings may say little of how they write. */
export const personal: Tuning = {
  ...sparing,
  optimism: 1.5,
  formChance: 0.5,
  variances: { lasting: { shared: 0.08, own: 0.08 }, passing: { shared: 0.02, own: 0.07 }, queryLevel: 1 },
}
