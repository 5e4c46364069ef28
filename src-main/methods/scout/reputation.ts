import { greatest } from 'd3'
import { cached, perOwner } from '../../foundation/cache.ts'
import { addScaled } from '../../foundation/vectors.ts'
import type { Arm } from '../types.ts'
import { type PersonaKernel, personaKernel } from './persona-kernel.ts'

/**
 * A Gaussian process that predicts how good a persona's response will be, before it is generated. The worth of a
 * response is a lasting part, a part for this query, and a level common to the query. The first two are alike for
 * personas with alike embeddings.
 */
export interface Reputation {
  kernel: PersonaKernel
  variances: Variances
  /** Of the lasting part. */
  mean: Float64Array
  variance: Float64Array
  /** The covariance is the prior's, less each factor's outer product. So no K × K matrix is ever built. */
  factors: Float64Array[]
}

/** An estimate of one response's worth, and that estimate's variance. */
export interface Rating {
  arm: Arm
  worth: number
  noise: number
}

/** Prior variances: shared between alike personas, and a persona's own. */
export interface Variances {
  lasting: { shared: number; own: number }
  passing: { shared: number; own: number }
  queryLevel: number
}

const expectedNoise = 0.03

export function priorReputation(personas: Float32Array[], variances: Variances): Reputation {
  const { lasting } = variances
  const kernel = personaKernel(personas)
  return {
    kernel,
    variances,
    mean: new Float64Array(personas.length),
    variance: kernel.diagonal.map((value) => value * lasting.shared + lasting.own),
    factors: [],
  }
}

/** The worth of each persona's response to the present query. */
export function forecast(reputation: Reputation, ratings: Rating[]): Float64Array {
  return outlookAfter(reputation, ratings).mean
}

/** The next `count` personas to read. Each is chosen as if the earlier ones had been read, so a batch is varied. */
export function shortlist(reputation: Reputation, ratings: Rating[], count: number, optimism: number): Arm[] {
  const outlook = outlookAfter(reputation, ratings)
  const { mean, variance } = outlook
  const unread = new Set(mean.keys())
  for (const { arm } of ratings) unread.delete(arm)
  const hope = (arm: Arm): number => mean[arm] + optimism * Math.sqrt(Math.max(0, variance[arm]))
  return Array.from({ length: Math.min(count, unread.size) }, () => {
    const arm = greatest(unread, hope)!
    unread.delete(arm)
    condition(outlook, reputation, { arm, worth: mean[arm], noise: expectedNoise })
    return arm
  })
}

/** Folds a finished query's ratings into the lasting part. */
export function remember(reputation: Reputation, ratings: Rating[]): Reputation {
  const outlook = outlookAfter(reputation, [])
  const mean = reputation.mean.slice()
  const variance = reputation.variance.slice()
  const added: Float64Array[] = []
  for (const rating of ratings) {
    const factor = lastingCovariance(reputation)(rating.arm).slice()
    added.forEach((earlier, k) => addScaled(factor, earlier, -outlook.factors[k][rating.arm]))
    const { surprise, spread } = condition(outlook, reputation, rating)
    for (let arm = 0; arm < factor.length; arm++) {
      factor[arm] /= spread
      mean[arm] += surprise * factor[arm]
      variance[arm] -= factor[arm] ** 2
    }
    added.push(factor)
  }
  return { ...reputation, mean, variance, factors: [...reputation.factors, ...added] }
}

/** The belief about the present query's responses, in the same form. */
type Outlook = Omit<Reputation, 'kernel' | 'variances'>

function outlookAfter(reputation: Reputation, ratings: Rating[]): Outlook {
  const { passing, queryLevel } = reputation.variances
  const variance = reputation.variance.map(
    (value, arm) => value + passing.shared * reputation.kernel.diagonal[arm] + passing.own + queryLevel,
  )
  const outlook = { mean: reputation.mean.slice(), variance, factors: [] }
  for (const rating of ratings) condition(outlook, reputation, rating)
  return outlook
}

/** One step of a Cholesky factorisation, in place. */
function condition(
  outlook: Outlook,
  reputation: Reputation,
  { arm, worth, noise }: Rating,
): { surprise: number; spread: number } {
  const { passing, queryLevel } = reputation.variances
  const factor = lastingCovariance(reputation)(arm).slice()
  addScaled(factor, reputation.kernel.row(arm), passing.shared)
  factor[arm] += passing.own
  for (const earlier of outlook.factors) addScaled(factor, earlier, -earlier[arm])
  const spread = Math.sqrt(factor[arm] + queryLevel + noise)
  const surprise = (worth - outlook.mean[arm]) / spread
  for (let other = 0; other < factor.length; other++) {
    factor[other] = (factor[other] + queryLevel) / spread
    outlook.mean[other] += surprise * factor[other]
    outlook.variance[other] -= factor[other] ** 2
  }
  outlook.factors.push(factor)
  return { surprise, spread }
}

/** Rows are kept, because each round of a query asks for the same ones. */
const lastingCovariance = perOwner(({ kernel, variances: { lasting }, factors, mean }: Reputation) =>
  cached(mean.length, (arm: Arm) => {
    const row = kernel.row(arm).map((value) => value * lasting.shared)
    row[arm] += lasting.own
    for (const factor of factors) addScaled(row, factor, -factor[arm])
    return row
  }),
)
