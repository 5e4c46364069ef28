// What a judge's first-token probabilities come to. The mean of the distribution tells more than its likeliest answer
// (Wang, Zhang and Choi 2025, arXiv 2503.03064).
import { sum } from 'd3'
import type { Preference } from '../methods/types.ts'
import type { Outcome } from '../foundation/outcome.ts'

export const digits = ['1', '2', '3', '4', '5'] as const
export const letters = ['A', 'B'] as const
export const yesOrNo = ['Yes', 'No'] as const

/** A label outside the server's list of likeliest tokens is rare, not impossible. */
const leastChance = 1e-4
/** Averaging two orders cancels a pure position bias up to rounding. */
const tieWidth = 1e-6

export function expectedScore(shares: readonly number[]): number {
  return sum(shares, (share, at) => share * (at + 1))
}

/** The chance that a score drawn from `a` beats one drawn from `b`, with equal scores counting half. */
export function chanceOfHigher(a: readonly number[], b: readonly number[]): number {
  return sum(a, (share, at) => share * (sum(b.slice(0, at)) + b[at] / 2))
}

/** Averages the log-odds that one response is better when it is shown first and when it is shown second. */
function pooledChance(chances: readonly number[]): number {
  const logOdds = chances.map((chance) => Math.log(Math.max(chance, leastChance) / Math.max(1 - chance, leastChance)))
  return 1 / (1 + Math.exp(-sum(logOdds) / chances.length))
}

function choiceOf(chance: number): 'first' | 'second' | 'tie' {
  return Math.abs(chance - 0.5) < tieWidth ? 'tie' : chance > 0.5 ? 'first' : 'second'
}

/** Asks for A or B in both orders, since a small model's answer in one order mostly tells the position. */
export async function softVerdict(
  first: string,
  second: string,
  ask: (a: string, b: string) => Promise<Outcome<number[]>>,
): Promise<Preference> {
  const [straight, swapped] = await Promise.all([ask(first, second), ask(second, first)])
  if (straight.status === 'failed') return { choice: 'none', cause: straight.cause }
  if (swapped.status === 'failed') return { choice: 'none', cause: swapped.cause }
  const orders = [straight.value[0], swapped.value[1]] as const
  const chance = pooledChance(orders)
  return { choice: choiceOf(chance), chance, orders }
}
