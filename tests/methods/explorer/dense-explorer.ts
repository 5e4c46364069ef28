import type { Win } from '../../../src-main/methods/explorer/bradley-terry.ts'

const epsilon = 1e-8

/** The explorer as the paper states it: K × K matrices, and two hypothetical fits for each of K − 1 challengers. */
export function denseExplore(arms: number, entries: Win[], champion: number, alpha = 0.7) {
  const wins = new Float64Array(arms * arms)
  for (const { winner, loser, count } of entries) wins[winner * arms + loser] += count
  const now = fit(arms, wins, Array(arms).fill(1), 50, alpha)
  const entropyAfter = (winner: number, loser: number) => {
    const more = wins.slice()
    more[winner * arms + loser] += 1
    return fit(arms, more, now.theta.map(Math.exp), 5, alpha).entropyBits
  }
  const gain = now.theta.map((theta, arm) => {
    if (arm === champion) return 0
    const q = now.seen[champion] && now.seen[arm] ? 1 / (1 + Math.exp(theta - now.theta[champion])) : 0.5
    return Math.max(0, now.entropyBits - q * entropyAfter(champion, arm) - (1 - q) * entropyAfter(arm, champion))
  })
  return { theta: now.theta, entropyBits: now.entropyBits, gain }
}

function fit(arms: number, wins: Float64Array, start: number[], steps: number, alpha: number) {
  const duels = new Float64Array(arms * arms)
  const won = new Float64Array(arms)
  for (let i = 0; i < arms; i++) {
    for (let j = 0; j < arms; j++) {
      const count = wins[i * arms + j] + wins[j * arms + i]
      duels[i * arms + j] = count > 0 ? count + 2 * alpha : 0
      won[i] += count > 0 ? wins[i * arms + j] + alpha : 0
    }
  }
  const seen = Array.from(won, (count) => count > 0)

  let pi = start
  for (let step = 0; step < steps; step++) {
    const old = pi
    const updated = old.map((own, i) => {
      let denominator = epsilon
      for (let j = 0; j < arms; j++) denominator += duels[i * arms + j] / (own + old[j] + epsilon)
      return (seen[i] ? won[i] : epsilon) / denominator
    })
    const scale = arms / total(updated)
    pi = updated.map((value) => value * scale)
    if (pi.every((value, i) => Math.abs(value - old[i]) / (old[i] + epsilon) < 1e-6)) break
  }

  const logs = pi.map((value) => Math.log(value + epsilon))
  const seenLogs = logs.filter((_, i) => seen[i])
  const centre = total(seenLogs) / seenLogs.length
  const theta = logs.map((value, i) => (seen[i] ? value - centre : 0))
  const partition = total(theta.filter((_, i) => seen[i]).map(Math.exp))
  const shares = theta.map((value, i) => (seen[i] ? (seenLogs.length * Math.exp(value)) / partition : 1) / arms)
  return { theta, seen, entropyBits: -total(shares.map((share) => share * Math.log2(share))) }
}

const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0)
