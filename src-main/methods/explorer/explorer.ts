import { mean } from 'd3'
import type { Arm } from '../types.ts'
import { entropyOf, fitStrengths, graphOf, paperSmoothing, withWin, type Win } from './bradley-terry.ts'

export interface Exploration {
  /** Log strengths, centred over the seen arms. Unseen arms have 0. */
  theta: number[]
  entropyBits: number
  /** The entropy that a duel of each arm with the champion is expected to remove. */
  gain: number[]
}

/** ID-TAP's Bradley–Terry explorer. It makes two hypothetical fits per seen arm, and two for all unseen arms together. */
export function explore(arms: number, wins: Win[], champion: Arm, smoothing: number = paperSmoothing): Exploration {
  const { graph, nodes } = graphOf(arms, wins, smoothing)
  const fitted = fitStrengths(graph, [], 50)
  const centre = mean(fitted, Math.log) ?? 0
  const strengths = fitted.map((strength) => strength / Math.exp(centre))
  const entropyBits = entropyOf(arms, strengths)

  const championNode = nodes.get(champion) ?? nodes.size
  const newcomer = Math.max(nodes.size, championNode + 1)
  const entropyAfter = (winner: number, loser: number): number =>
    entropyOf(arms, fitStrengths(withWin(graph, winner, loser), strengths, 5))
  const gainOf = (node: number): number => {
    const bothSeen = Math.max(championNode, node) < nodes.size
    const chance = bothSeen ? strengths[championNode] / (strengths[championNode] + strengths[node]) : 0.5
    const expected = chance * entropyAfter(championNode, node) + (1 - chance) * entropyAfter(node, championNode)
    return Math.max(0, entropyBits - expected)
  }

  const theta = Array<number>(arms).fill(0)
  const gain = Array<number>(arms).fill(newcomer < arms ? gainOf(newcomer) : 0)
  for (const [arm, node] of nodes) {
    theta[arm] = Math.log(strengths[node])
    if (arm !== champion) gain[arm] = gainOf(node)
  }
  gain[champion] = 0
  return { theta, entropyBits, gain }
}
