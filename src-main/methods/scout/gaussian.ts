import jStat from 'jstat'

export interface Gaussian {
  mean: number[]
  covariance: number[][]
}

/** Indices into a belief. In a tie their order has no meaning. */
export interface Comparison {
  winner: number
  loser: number
  tie: boolean
}

/** A judge cannot tell utilities apart that differ by less than this, or calls a tie within the second. */
const blur = 0.02
const tieWidth = 0.3

/** The belief about the utility of `first` less that of `second`. */
export function difference(
  { mean, covariance }: Gaussian,
  first: number,
  second: number,
): { gap: number; spread: number } {
  const variance = covariance[first][first] + covariance[second][second] - 2 * covariance[first][second]
  return { gap: mean[first] - mean[second], spread: Math.sqrt(Math.max(0, variance) + blur ** 2) }
}

export function chanceOfBeating(belief: Gaussian, first: number, second: number): number {
  const { gap, spread } = difference(belief, first, second)
  return cumulative(gap / spread)
}

export function chanceOfPositive({ mean, covariance }: Gaussian, index: number): number {
  return cumulative(mean[index] / Math.sqrt(covariance[index][index]))
}

/** The expected gain from taking the challenger in place of the champion wherever it is better. */
export function expectedImprovement(belief: Gaussian, challenger: number, champion: number): number {
  const { gap, spread } = difference(belief, challenger, champion)
  return gap * cumulative(gap / spread) + spread * density(gap / spread)
}

/**
 * Moment-matches the belief, in place, to a verdict that is reversed with chance `slip` (Minka 2001). Returns the
 * chance that the belief gave the verdict; for a tie, that of half a win each.
 */
export function absorb(belief: Gaussian, { winner, loser, tie }: Comparison, slip: number): number {
  const { gap, spread } = difference(belief, winner, loser)
  const chance = slip + (1 - 2 * slip) * cumulative(gap / spread)
  if (tie) {
    const precision = 1 / (spread ** 2 + tieWidth ** 2)
    shift(belief, winner, loser, -gap * precision, precision)
    return Math.sqrt(chance * (1 - chance))
  }
  const slope = ((1 - 2 * slip) * density(gap / spread)) / (chance * spread)
  // A verdict that looks like a slip would widen the belief; it is left as wide as it was.
  shift(belief, winner, loser, slope, Math.max(0, slope * (slope + gap / spread ** 2)))
  return chance
}

function shift({ mean, covariance }: Gaussian, winner: number, loser: number, slope: number, curvature: number): void {
  const along = covariance.map((row) => row[winner] - row[loser])
  for (let i = 0; i < along.length; i++) {
    mean[i] += slope * along[i]
    const row = covariance[i]
    const scale = curvature * along[i]
    for (let j = 0; j < along.length; j++) row[j] -= scale * along[j]
  }
}

/** The mean and covariance of a mixture, over its first `size` dimensions. */
export function blend(parts: Gaussian[], shares: number[], size: number): Gaussian {
  const zeros = Array.from({ length: size }, () => 0)
  const mean = zeros.map((_, i) => parts.reduce((total, part, k) => total + shares[k] * part.mean[i], 0))
  const covariance = zeros.map(() => [...zeros])
  parts.forEach((part, k) => {
    for (let i = 0; i < size; i++) {
      for (let j = 0; j < size; j++) {
        covariance[i][j] += shares[k] * (part.covariance[i][j] + (part.mean[i] - mean[i]) * (part.mean[j] - mean[j]))
      }
    }
  })
  return { mean, covariance }
}

function density(z: number): number {
  return Math.exp(-(z * z) / 2) / Math.sqrt(2 * Math.PI)
}

function cumulative(z: number): number {
  return jStat.normal.cdf(z, 0, 1)
}
