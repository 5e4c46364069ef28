import type { Arm } from '../types.ts'

/** Entries for the same pair add up. Counts may be fractional. */
export interface Win {
  winner: Arm
  loser: Arm
  count: number
}

/** The pairs that have duelled. Seen arms are numbered from 0 as nodes; all unseen arms are alike, and need no entry. */
export interface Graph {
  arms: number
  /** The wins that each side of a pair that has duelled starts with. */
  smoothing: number
  /** The smoothed wins of each node. */
  wins: number[]
  /** `duels` is the pair's smoothed count. */
  edges: { a: number; b: number; duels: number }[]
}

export const paperSmoothing = 0.7
const epsilon = 1e-8

export function graphOf(arms: number, wins: Win[], smoothing: number): { graph: Graph; nodes: Map<Arm, number> } {
  const graph: Graph = { arms, smoothing, wins: [], edges: [] }
  const nodes = new Map<Arm, number>()
  const nodeOf = (arm: Arm): number => {
    const node = nodes.get(arm) ?? nodes.size
    nodes.set(arm, node)
    return node
  }
  for (const { winner, loser, count } of wins) {
    if (count > 0) addWin(graph, nodeOf(winner), nodeOf(loser), count)
  }
  return { graph, nodes }
}

/** A copy with one more win. A node number beyond the graph's stands for an arm that was unseen. */
export function withWin({ arms, smoothing, wins, edges }: Graph, winner: number, loser: number): Graph {
  const graph = { arms, smoothing, wins: wins.slice(), edges: edges.slice() }
  addWin(graph, winner, loser, 1)
  return graph
}

function addWin({ smoothing, wins, edges }: Graph, winner: number, loser: number, count: number): void {
  while (wins.length <= Math.max(winner, loser)) wins.push(0)
  const [a, b] = [Math.min(winner, loser), Math.max(winner, loser)]
  const index = edges.findIndex((edge) => edge.a === a && edge.b === b)
  wins[winner] += count
  if (index >= 0) {
    edges[index] = { a, b, duels: edges[index].duels + count }
  } else {
    edges.push({ a, b, duels: count + 2 * smoothing })
    wins[a] += smoothing
    wins[b] += smoothing
  }
}

/** Each node's strength π + ε after minorise–maximise steps. Arms that `start` leaves out begin at 1. */
export function fitStrengths({ arms, wins, edges }: Graph, start: number[], steps: number): number[] {
  const seen = wins.length
  const strengths = wins.map((_, node) => start[node] ?? 1)
  const next = strengths.slice()
  let unseenStrength = 1
  for (let step = 0; step < steps; step++) {
    for (let node = 0; node < seen; node++) next[node] = epsilon
    for (const { a, b, duels } of edges) {
      const share = duels / (strengths[a] + strengths[b] + epsilon)
      next[a] += share
      next[b] += share
    }
    // An unseen arm's update is ε / ε = 1, and it takes part in the rescaling.
    let total = arms - seen
    for (let node = 0; node < seen; node++) total += next[node] = wins[node] / next[node]
    const scale = arms / total
    let settled = seen === arms || isClose(scale, unseenStrength)
    unseenStrength = scale
    for (let node = 0; node < seen; node++) {
      settled &&= isClose(next[node] * scale, strengths[node])
      strengths[node] = next[node] * scale
    }
    if (settled) break
  }
  return strengths.map((strength) => strength + epsilon)
}

function isClose(next: number, previous: number): boolean {
  return Math.abs(next - previous) < 1e-6 * (previous + epsilon)
}

/** In bits, where each unseen arm has 1 / K and the seen arms share the rest in proportion to their strengths. */
export function entropyOf(arms: number, strengths: number[]): number {
  const scale = strengths.length / arms / strengths.reduce((sum, strength) => sum + strength, 0)
  let nats = (1 - strengths.length / arms) * Math.log(arms)
  for (const strength of strengths) nats -= strength * scale * Math.log(strength * scale)
  return nats / Math.LN2
}
