import { mean } from 'd3'
import { rougeScorer } from '../../src-main/metrics/rouge/rouge.ts'
import type { Bank } from '../../src-main/datasets/types.ts'
import { noisyJudge } from '../../src-main/judges/noisy.ts'
import { rougeJudge } from '../../src-main/judges/rouge.ts'
import { startDriver } from '../../src-main/methods/driver.ts'
import { duelMethodChoice, type MethodInput } from '../../src-main/methods/method-choice.ts'
import { randomFor } from '../../src-main/foundation/random.ts'
import { unit } from '../../src-main/foundation/vectors.ts'

/** A hidden utility: it gives the verdicts, and scores what is returned. */
export type Liking = (query: { user: number; reference: string; responses: string[] }) => (response: string) => number

export const rougeL: Liking = ({ reference }) => {
  const score = rougeScorer(reference, { stem: true, tokenizer: 'compatible' })
  return (response) => score(response).rougeL.f
}

export interface Play {
  user: number
  query: number
  score: number
  afterFive: number
  generations: number
  duels: number
}

export interface Conditions {
  liking?: Liking
  flip?: number
  seeds?: number[]
}

/** Ten duels a query through the product's loop, with the shuffle, coins and noise that a run would draw. */
export async function playBank(bank: Bank, method: MethodInput, conditions: Conditions = {}): Promise<Play[]> {
  const { liking = rougeL, flip = 0, seeds = [1, 2, 3] } = conditions
  const rounds = 10
  const plays: Play[] = []
  for (const [user, { id, pool: poolId, history, queries }] of bank.users.entries()) {
    const pool = bank.pools.find((candidate) => candidate.id === poolId)!
    for (const seed of seeds) {
      const stream = `${id}:${seed}`
      const personas = pool.personas.map(({ embedding }) => unit(embedding!))
      const context = { personas, history, rounds, stream }
      const driver = await startDriver([{ choice: duelMethodChoice.parse(method), context, shuffle: true }])
      for (const [index, { query, reference }] of queries.entries()) {
        const { input, embedding, responses } = pool.queries.find((candidate) => candidate.id === query)!
        const utility = liking({ user, reference, responses: responses.filter((response) => response !== null) })
        const exact = rougeJudge(utility, (round) => randomFor(stream, 'tie', index, round))
        const { compare } = noisyJudge(exact, flip, (round) => randomFor(stream, 'flip', index, round))
        const played = await driver.play(
          { index, input, embedding: unit(embedding!), rounds },
          { read: async (persona) => responses[persona], compare },
        )
        const returned = [played.returned, played.rounds.at(4)?.returned ?? played.returned]
        const texts = returned.map((persona) => responses[persona])
        const [score, afterFive] = texts.map((text) => (text === null ? NaN : utility(text)))
        plays.push({
          user,
          query: index,
          score,
          afterFive,
          generations: played.paid.length,
          duels: played.rounds.length,
        })
      }
    }
  }
  return plays
}

/** Each user's mean over queries and seeds, in the bank's order. A failed response is left out. */
export function perUser(plays: Play[], measure: keyof Play = 'score'): number[] {
  const users = Map.groupBy(plays, ({ user }) => user)
  return [...users.values()].map((own) => mean(own, (play) => play[measure])!)
}
